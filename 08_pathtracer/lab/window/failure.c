// When a window fails, the device still works, so the dumps can be saved. Every such failure ends
// in window_failed, which saves them. No exit handler does, since by then the driver's own may have
// run. Any other failure that cannot be returned ends in FAIL, with the device in doubt.
#define _XOPEN_SOURCE 700
#include "failure.h"

#include <string.h>
#ifndef _WIN32
#include <dlfcn.h>
#endif

// A global, because Xlib passes its handlers nothing of ours.
static Rescue rescue;

void rescue_set(Rescue next)
{
    rescue = next;
}

_Noreturn void window_failed(void)
{
    if (rescue.save) rescue.save(rescue.context);
    FAIL(EXIT_RUN_FAILED, "the run ended because its window was lost");
}

void window_check(VkResult result, const char *call)
{
    if (result >= VK_SUCCESS) return;
    // A lost device has lost its memory too, so an earlier dump is worth more than a new one.
    if (result == VK_ERROR_DEVICE_LOST) rescue_set((Rescue){0});
    WINDOW_FAIL("%.*s: %s", (int)strcspn(call, "("), call, result_text(result));
}

#ifdef RTLD_NOLOAD
static int on_x11_disconnection(void *display)
{
    (void)display;
    WINDOW_FAIL("the connection to the X server broke");
}

static int on_x11_error(void *display, void *event)
{
    (void)display, (void)event;
    WINDOW_FAIL("the X server refused a request");
}
#endif

void x11_failures_catch(void)
{
#ifdef RTLD_NOLOAD
    void *const xlib = dlopen("libX11.so.6", RTLD_LAZY | RTLD_NOLOAD);
    if (!xlib) return;
    union {
        void *address; // C has no cast from this to a function
        void *(*for_connection)(int (*)(void *));
        void *(*for_requests)(int (*)(void *, void *));
    } set_handler = {dlsym(xlib, "XSetIOErrorHandler")};
    set_handler.for_connection(on_x11_disconnection);
    set_handler.address = dlsym(xlib, "XSetErrorHandler");
    set_handler.for_requests(on_x11_error);
    dlclose(xlib);
#endif
}
