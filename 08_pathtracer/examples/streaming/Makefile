# Builds ./streaming from this folder alone: copy it anywhere to start a program of your own.
# It needs Vulkan's headers and loader, and glslc, which Debian calls glslc and others shaderc.

CFLAGS ?= -O2 -g
GLSLC ?= glslc

# pkg-config knows where the loader lies. Without it, the compiler looks in its usual places.
INCLUDES := $(shell pkg-config --cflags vulkan)
LIBS := $(shell pkg-config --libs vulkan || echo -lvulkan)

# Homebrew's libraries open one another by bare name, so on a Mac the program says where they lie.
ifeq ($(shell uname),Darwin)
LIBS += $(shell brew=$$(brew --prefix 2>/dev/null) && echo "-Wl,-rpath,$$brew/lib")
endif

# MinGW keeps clock_gettime in its thread library.
ifeq ($(OS),Windows_NT)
LIBS += -pthread
endif

streaming: streaming.c kernel.inc Makefile
	$(CC) -std=c11 -Wall -Wextra -I. $(INCLUDES) $(CPPFLAGS) $(CFLAGS) -o $@ $< $(LDFLAGS) $(LIBS)

# -mfmt=num writes the SPIR-V as a list of numbers, which C can include in an array.
kernel.inc: kernel.glsl Makefile
	$(GLSLC) -fshader-stage=compute --target-env=vulkan1.2 -O -mfmt=num -o $@ $<

.PHONY: clean
clean:
	rm -f streaming kernel.inc
