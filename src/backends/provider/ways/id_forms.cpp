#include "backends/provider/ways/id_forms.h"

#include <algorithm>
#include <bit>
#include <numeric>

#include "backends/provider/pattern.h"
#include "backends/provider/ways/likely_key.h"
#include "core/text.h"

namespace graft::provider {
namespace {

constexpr std::size_t most_parts_tried = 4;
constexpr int most_parts_joined = 3;

std::string placeholder_of(const NamePart& part) { return "{" + part.path.str() + "}"; }

bool is_named(const NameParts& parts) { return !with_role(parts, NamePart::Role::own_name).empty(); }

// The sets of parts that an id may be made of, the largest first.
std::vector<NameParts> part_sets(NameParts key, bool takes_bare) {
  if (key.size() > most_parts_tried) {
    std::ranges::stable_sort(key, {}, [](const NamePart& part) {
      return std::pair(part.role == NamePart::Role::own_name, part.is_required);
    });
    key.erase(key.begin(), key.end() - most_parts_tried);
  }
  std::vector<NameParts> sets;
  for (unsigned chosen = 1; chosen < 1U << key.size(); ++chosen) {
    if (std::popcount(chosen) < 2 || std::popcount(chosen) > most_parts_joined) continue;
    NameParts set;
    for (std::size_t index = 0; index < key.size(); ++index) {
      if ((chosen >> index & 1U) != 0) set.push_back(key[index]);
    }
    const bool is_optional_scope =
        set.size() == 2 && set.front().role == NamePart::Role::scope && !set.front().is_required;
    if (is_named(set) == is_named(key) && (is_optional_scope || !takes_bare)) sets.push_back(std::move(set));
  }
  std::ranges::stable_sort(sets, std::greater(), &NameParts::size);
  return sets;
}

}  // namespace

std::string IdForm::id(const NameParts& values) const { return fill_text(pattern, fields_of(values)); }

std::vector<IdForm> bare_forms(const NameParts& key) {
  std::vector<IdForm> forms;
  for (const NamePart& part : is_named(key) ? with_role(key, NamePart::Role::own_name) : key) {
    forms.push_back({placeholder_of(part), {part}});
  }
  return forms;
}

std::vector<IdForm> composed_forms(const NameParts& key, const ProviderEntry& provider, bool takes_bare) {
  std::vector<IdForm> forms;
  for (const std::string& pattern : provider.id_forms) {
    IdForm form{pattern, key};
    std::erase_if(form.parts,
                  [&](const NamePart& part) { return pattern.find(placeholder_of(part)) == std::string::npos; });
    if (!form.id(key).empty() && is_named(form.parts) == is_named(key)) forms.push_back(std::move(form));
  }
  const Names separators = provider.id_separators.value_or(any_provider_entry().id_separators.value_or(Names()));
  NameParts spelt = key;
  std::erase_if(spelt, [&](const NamePart& part) { return is_among(part.path.str(), provider.unspelt_scopes); });
  for (const NameParts& set : part_sets(spelt, takes_bare)) {
    std::vector<std::size_t> order(set.size());
    std::iota(order.begin(), order.end(), 0);
    do {
      Names placeholders;
      for (const std::size_t index : order) placeholders.push_back(placeholder_of(set[index]));
      for (const std::string& separator : separators) forms.push_back({join(placeholders, separator), set});
    } while (!takes_bare && std::ranges::next_permutation(order).found);
  }
  return forms;
}

}  // namespace graft::provider
