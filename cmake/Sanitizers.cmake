option(GATUN_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)

if(GATUN_SANITIZE)
  add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer -g)
  add_link_options(-fsanitize=address,undefined)
endif()
