#include "base/plural.h"

#include <glib.h>

NumberText count_text(double count, const char *noun)
{
    NumberText result;
    if (count < 1e15)
        g_snprintf(result.text, sizeof result.text, "%s %s%s",
                   number_grouped((unsigned long long)count).text, noun, count == 1 ? "" : "s");
    else
        g_snprintf(result.text, sizeof result.text, "%.3g %ss", count, noun);
    return result;
}
