file(GLOB_RECURSE data CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/catalog/*.yaml)
set(embedded ${CMAKE_CURRENT_BINARY_DIR}/embedded.cpp)
add_custom_command(
  OUTPUT ${embedded}
  COMMAND ${CMAKE_COMMAND} -DFOLDER=${PROJECT_SOURCE_DIR}/catalog -DOUTPUT=${embedded} -P
          ${PROJECT_SOURCE_DIR}/cmake/embed.cmake
  DEPENDS ${data} ${PROJECT_SOURCE_DIR}/cmake/embed.cmake)

graft_library(catalog USES graft_core graft_input)
target_sources(graft_catalog PRIVATE ${embedded})
