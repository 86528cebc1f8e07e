bitwring_library(schema FILES schema/*.cpp)

# FieldId has an enumerator for each name in the rows. The header keeps its date while the names stay the same.
add_executable(list_field_ids schema/generator/list_field_ids.cpp)
bitwring_target(list_field_ids)
target_link_libraries(list_field_ids PRIVATE bitwring_schema)
set_target_properties(list_field_ids PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
set(generated "${PROJECT_BINARY_DIR}/generated")
set(field_ids "${generated}/records/schema/field_id.h")
file(MAKE_DIRECTORY "${generated}/records/schema")
add_custom_command(OUTPUT "${field_ids}" DEPENDS list_field_ids VERBATIM
  COMMAND list_field_ids "${field_ids}.new"
  COMMAND "${CMAKE_COMMAND}" -E copy_if_different "${field_ids}.new" "${field_ids}")
add_custom_target(field_ids DEPENDS "${field_ids}")

file(GLOB sources CONFIGURE_DEPENDS */*.cpp)
list(FILTER sources EXCLUDE REGEX "/schema/[^/]*$")
bitwring_library(records FILES ${sources} USES bitwring_schema)
target_include_directories(bitwring_records PUBLIC "$<BUILD_INTERFACE:${generated}>")
add_dependencies(bitwring_records field_ids)
