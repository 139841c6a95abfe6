#include <algorithm>

#include "cel/compare.h"
#include "cel/library/library.h"

namespace graft::cel {
namespace {

Datum add_wholes(Call call) { return Datum::whole(call[0].number() + call[1].number(), call[0].type()); }
Datum subtract_wholes(Call call) { return Datum::whole(call[0].number() - call[1].number(), call[0].type()); }
Datum negate_whole(Call call) { return Datum::whole(-call[0].number(), call[0].type()); }

Datum multiply_wholes(Call call) {
  Wide product = 0;
  if (__builtin_mul_overflow(call[0].number(), call[1].number(), &product)) fault("the product is out of range");
  return Datum::whole(product, call[0].type());
}

Datum divide_wholes(Call call) {
  if (call[1].number() == 0) fault("division by zero");
  return Datum::whole(call[0].number() / call[1].number(), call[0].type());
}

Datum remainder_of_wholes(Call call) {
  return Datum::whole(call[0].number() - divide_wholes(call).number() * call[1].number(), call[0].type());
}

Datum join_texts(Call call) { return Datum(call[0].text() + call[1].text(), call[0].type()); }

Datum join_lists(Call call) {
  call.budget.spend(call[0].size() + call[1].size());
  Datum::Items items = call[0].items();
  for (Datum& item : call[1].items()) items.push_back(std::move(item));
  return Datum::list(std::move(items));
}

Datum is_in_list(Call call) {
  const Datum::Items items = call[1].items();
  return Datum(std::any_of(items.begin(), items.end(), [&](const Datum& item) { return equal(item, call[0]); }));
}

Datum is_in_map(Call call) {
  call.budget.spend_on_bytes(call[0].text().size());
  const bool found = call[1].find(call[0]).has_value();
  return !found && call[1].open() ? Datum::marker(Type::unknown) : Datum(found);
}

}  // namespace

Library operators() {
  return {
      {"!(bool)", [](Call call) { return Datum(!call[0].truth()); }},
      {"-(int)", negate_whole},
      {"-(duration)", negate_whole},
      {"-(double)", [](Call call) { return Datum(-call[0].real()); }},

      {"+(int, int)", add_wholes},
      {"+(uint, uint)", add_wholes},
      {"+(double, double)", [](Call call) { return Datum(call[0].real() + call[1].real()); }},
      {"+(string, string)", join_texts},
      {"+(bytes, bytes)", join_texts},
      {"+(list, list)", join_lists, Reads::outside_only},
      {"+(duration, duration)", add_wholes},
      {"+(timestamp, duration)", add_wholes},
      {"+(duration, timestamp)",
       [](Call call) { return Datum::whole(call[0].number() + call[1].number(), Type::timestamp); }},

      {"-(int, int)", subtract_wholes},
      {"-(uint, uint)", subtract_wholes},
      {"-(double, double)", [](Call call) { return Datum(call[0].real() - call[1].real()); }},
      {"-(duration, duration)", subtract_wholes},
      {"-(timestamp, duration)", subtract_wholes},
      {"-(timestamp, timestamp)",
       [](Call call) { return Datum::whole(call[0].number() - call[1].number(), Type::duration); }},

      {"*(int, int)", multiply_wholes},
      {"*(uint, uint)", multiply_wholes},
      {"*(double, double)", [](Call call) { return Datum(call[0].real() * call[1].real()); }},
      {"/(int, int)", divide_wholes},
      {"/(uint, uint)", divide_wholes},
      {"/(double, double)", [](Call call) { return Datum(call[0].real() / call[1].real()); }},
      {"%(int, int)", remainder_of_wholes},
      {"%(uint, uint)", remainder_of_wholes},

      {"==(any, null)", [](Call call) { return Datum(call[0].is(Type::null)); }, Reads::outside_only},
      {"!=(any, null)", [](Call call) { return Datum(!call[0].is(Type::null)); }, Reads::outside_only},
      {"==(any, any)", [](Call call) { return Datum(equal(call[0], call[1])); }},
      {"!=(any, any)", [](Call call) { return Datum(!equal(call[0], call[1])); }},
      {"<(any, any)", [](Call call) { return Datum(std::is_lt(required_order(call[0], call[1]))); }},
      {"<=(any, any)", [](Call call) { return Datum(std::is_lteq(required_order(call[0], call[1]))); }},
      {">(any, any)", [](Call call) { return Datum(std::is_gt(required_order(call[0], call[1]))); }},
      {">=(any, any)", [](Call call) { return Datum(std::is_gteq(required_order(call[0], call[1]))); }},
      {"in(any, list)", is_in_list},
      {"in(any, map)", is_in_map, Reads::outside_only},
  };
}

}  // namespace graft::cel
