# A script. It reads the signature of the kernel NAME in the preprocessed source STEM.i, and writes to STEM.cl the entry
# SYMBOL and the list SYMBOL_parameters that native/src/builtin/variants.h describes.
file(READ "${STEM}.i" source)
string(REGEX REPLACE "[\t\r\n]" " " source "${source}")
if(NOT source MATCHES "kernel [^;{}]* ${NAME} *\\(([^()]+)\\) *{")
  message(FATAL_ERROR "${STEM}.i defines no kernel named '${NAME}' with a plain list of parameters.")
endif()
string(REPLACE "," ";" parameters "${CMAKE_MATCH_1}")

set(index 0)
foreach(parameter IN LISTS parameters)
  string(REGEX REPLACE "[A-Za-z0-9_]+ *$" "" type " ${parameter}")
  if(type MATCHES "\\*")
    list(APPEND arguments "(${type})builtin_arguments[${index}]")
    if(type MATCHES " (__)?local ")
      string(APPEND kinds "PARAMETER_LOCAL, ")
    else()
      string(APPEND kinds "PARAMETER_MEMORY, ")
    endif()
  else()
    list(APPEND arguments "BUILTIN_AT(${type}, builtin_arguments[${index}])")
    string(APPEND kinds "sizeof(${type}), ")
  endif()
  math(EXPR index "${index} + 1")
endforeach()

list(JOIN arguments ",\n        " arguments)
file(WRITE "${STEM}.cl" "constant int ${SYMBOL}_parameters[] = {${kinds}PARAMETER_END};

void ${SYMBOL}(void *const *builtin_arguments) {
    ${NAME}(${arguments});
}
")
