/* Names for what mining adds to an interface. */
#include "mine/interfaces.h"

#include <string.h>

static bool is_taken(const Interface *interface, const char *name)
{
    for (int32_t number = 0; number < interface->observation_count; number++) {
        const Enumeration *enumeration = interface->observations[number].enumeration;
        if (enumeration != NULL && strcmp(enumeration->name, name) == 0)
            return true;
    }
    return strcmp(interface->name, name) == 0 || interface_find_action(interface, name) >= 0 ||
           interface_find_observation(interface, name) >= 0;
}

const char *interface_free_name(Arena *arena, const Interface *interface, const char *name)
{
    while (is_taken(interface, name))
        name = arena_printf(arena, "%s_", name);
    return name;
}
