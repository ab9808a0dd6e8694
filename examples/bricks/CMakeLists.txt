add_library(example_bricks STATIC bricks.c)
target_include_directories(example_bricks PUBLIC .)
