#pragma once

// A provider's schemas as it sends them. Asking takes seconds, so they are kept in graft's cache.

#include <protocol.pb.h>

#include "clients/plugin/installed.h"
#include "core/error.h"

namespace graft::plugin {

template <typename Message>
Message decode_schema_part(const std::string& bytes) {
  Message message;
  if (!message.ParseFromString(bytes)) fail(ErrorKind::terminal, "the provider's schema is malformed");
  return message;
}

wire::SchemaCache load_schemas(const Installed& provider, const process::Environment& environment);

}  // namespace graft::plugin
