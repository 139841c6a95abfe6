#pragma once

// What stands under `module`.

#include <string>
#include <utility>
#include <vector>

#include "backends/terraform/module/source.h"
#include "model/backend.h"

namespace graft::terraform {

// Unknown parts pass. The variables are checked too, if the source is at hand without a download.
void check_declaration(const Subject& subject, Diagnostics& diagnostics);

bool is_at_hand(const Value& body);              // its source needs no download
std::string describe_module(const Value& body);  // "module ./dns"
Source source_of(const Subject& subject, const process::Environment& environment);

// All that tofu needs besides the source: {vars, tfvars, env, backend, workspace, imports}, with their scalars typed
// and their paths absolute, so that teardown can use them from the ledger. Throws input errors.
Value inputs_of(const Subject& subject, const ModuleBlocks& module);

// The files to give to -var-file, in order: the name of each, and its text.
std::vector<std::pair<std::string, std::string>> variable_files(const Value& inputs, const ModuleBlocks& module);

// Numbers as the text that was written, which tofu converts back wherever it wants a number.
Value with_numbers_as_text(const Value& value);

}  // namespace graft::terraform
