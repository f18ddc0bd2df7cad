# Builds this stage from this folder and ../common alone. To start a program of your own, copy the
# two folders anywhere, side by side, and run `make` in this one.

PROGRAM = 01_instance
SOURCES = main.c
HEADERS = $(wildcard ../common/*.h)
CFLAGS ?= -O2 -g

# pkg-config knows where each library lies. Without it, the compiler looks in its usual places.
INCLUDES := $(shell pkg-config --cflags vulkan)
LIBS := $(shell pkg-config --libs vulkan || echo -lvulkan)

# Homebrew's libraries open one another by bare name, so on a Mac the program says where they lie.
ifeq ($(shell uname),Darwin)
LIBS += $(shell brew=$$(brew --prefix 2>/dev/null) && echo "-Wl,-rpath,$$brew/lib")
endif

$(PROGRAM): $(SOURCES) $(HEADERS) Makefile
	$(CC) -std=c11 -Wall -Wextra $(INCLUDES) $(CPPFLAGS) $(CFLAGS) -o $@ $(SOURCES) \
	    $(LDFLAGS) $(LIBS) -lm

.PHONY: clean
clean:
	rm -f $(PROGRAM)
