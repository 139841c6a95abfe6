#include "documents/document.h"

#include "backends/provider/codecs/codec.h"
#include "backends/provider/collections.h"
#include "backends/provider/meaning.h"
#include "backends/provider/states.h"
#include "core/text.h"

namespace graft::provider {
namespace {

class DocumentCodec : public EntryCodec {
 public:
  DocumentCodec(const ResourceType& type, const Collection& collection)
      : EntryCodec(collection.name, collection.name),
        rule_(collection.document),
        schema_(*field_of(type, collection)),
        document_(document_of(type, collection)) {}

  bool split_declared(const Value& declared, Value& entries) const override {
    return document_.split_declared(declared, entries);
  }

  void split_live(const Value& live, const Subject& subject, Value& entries) const override {
    document_.split_live(mirror_of(schema_, live), subject, entries);
  }

  Joined join(const Value& live, const std::vector<EntryEdit>& edits, const Spellings& spellings) const override {
    return {live, document_.join(mirror_of(schema_, live), edits, spellings.declared, spellings.originals)};
  }

 private:
  std::shared_ptr<const documents::Rule> rule_;
  const Field& schema_;
  documents::Document document_;
};

}  // namespace

documents::Document document_of(const ResourceType& type, const Collection& collection) {
  const Field* field = field_of(type, collection);
  if (!field->is_sequence()) return {*collection.document, collection.name};
  return {*collection.document, collection.name,
          [type, field, path = replace_all(collection.name, "[0]", "")](const Value& item) {
            return canonical(type, field->element(), path, item);
          }};
}

std::unique_ptr<EntryCodec> document_codec(const ResourceType& type, const Collection& collection) {
  return std::make_unique<DocumentCodec>(type, collection);
}

}  // namespace graft::provider
