# The engine's world in memory, and random histories in it. Unlike a test, it is optimised as the build is.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
add_library(graft_simulation STATIC EXCLUDE_FROM_ALL ${sources})
target_include_directories(graft_simulation PUBLIC ${PROJECT_SOURCE_DIR}/tests ${PROJECT_SOURCE_DIR}/tests/unit)
target_compile_options(graft_simulation PRIVATE ${GRAFT_WARNINGS})
target_link_libraries(graft_simulation PUBLIC graft_engine graft_ledger graft_input)
target_link_libraries(test_engine PRIVATE graft_simulation)

add_executable(simulate EXCLUDE_FROM_ALL main.cpp)
target_compile_options(simulate PRIVATE ${GRAFT_WARNINGS})
target_link_libraries(simulate PRIVATE graft_simulation)
