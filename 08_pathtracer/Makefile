# Builds this stage from this folder and ../common alone. To start a program of your own, copy the
# two folders anywhere, side by side, and run `make` in this one.

PROGRAM = 08_pathtracer
SOURCES = main.c $(wildcard ../common/*.c)
HEADERS = $(wildcard ../common/*.h)
CFLAGS ?= -O2 -g

# The lab is linked in if its folder is here. Delete that, and main.c is the whole program.
LAB = $(filter-out lab/main.c,$(wildcard lab/*.c lab/*/*.c))
SOURCES += $(LAB)
HEADERS += $(wildcard lab/*.h lab/*/*.h)
DEFINES = $(if $(LAB),-DWITH_LAB)

# pkg-config knows where each library lies. Without it, the compiler looks in its usual places.
INCLUDES := $(shell pkg-config --cflags vulkan glfw3 shaderc)
LIBS := $(shell pkg-config --libs vulkan || echo -lvulkan)
LIBS += $(shell pkg-config --libs glfw3 || echo -lglfw)

# The shared shaderc library of Debian 12 does not work, so there the static one takes its place.
ifeq ($(shell pkg-config --exists 'shaderc = 2023.2.1' spirv && echo yes),yes)
LIBS += -lshaderc_combined $(shell pkg-config --libs spirv) -lstdc++
else
LIBS += $(shell pkg-config --libs shaderc || echo -lshaderc)
endif

# Homebrew's libraries open one another by bare name, so on a Mac the program says where they lie.
ifeq ($(shell uname),Darwin)
LIBS += $(shell brew=$$(brew --prefix 2>/dev/null) && echo "-Wl,-rpath,$$brew/lib")
endif

# On Windows, a manifest makes every path UTF-8, as those of dropped files are.
ifeq ($(OS),Windows_NT)
SOURCES += utf8.o
endif

$(PROGRAM): $(SOURCES) $(HEADERS) Makefile
	$(CC) -std=c11 -Wall -Wextra $(INCLUDES) $(DEFINES) $(CPPFLAGS) $(CFLAGS) -o $@ $(SOURCES) \
	    $(LDFLAGS) $(LIBS) -lm -pthread

utf8.o: ../common/utf8.rc
	windres $< $@

.PHONY: clean
clean:
	rm -f $(PROGRAM) utf8.o
