/* Conditions in the scripting language of BehaviorTree.CPP. */
#ifndef BTQC_EMIT_EXPORT_SCRIPT_H
#define BTQC_EMIT_EXPORT_SCRIPT_H

#include "policy/condition.h"

/* Null if a script would not give the same answers; `obstacle` then says what it lacks. */
char *script_from_condition(const Condition *condition, const Interface *interface,
                            const char **obstacle);

#endif
