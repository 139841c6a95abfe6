# Writes the YAML files under FOLDER into the C++ source OUTPUT.
file(GLOB_RECURSE names RELATIVE ${FOLDER} ${FOLDER}/*.yaml)
set(source "#include \"catalog/catalog.h\"\n\nstd::vector<graft::catalog::File> graft::catalog::files() {\n  return {\n")
foreach(name IN LISTS names)
  file(READ ${FOLDER}/${name} text)
  string(APPEND source "    {\"${name}\", R\"embedded(${text})embedded\"},\n")
endforeach()
file(WRITE ${OUTPUT} "${source}  };\n}\n")
