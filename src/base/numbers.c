#include "base/numbers.h"

#include <float.h>
#include <glib.h>
#include <math.h>
#include <stdbool.h>
#include <string.h>

static NumberText with_digits(double value, int digits)
{
    char format[16];
    g_snprintf(format, sizeof format, "%%.%dg", digits);
    NumberText number;
    g_ascii_formatd(number.text, sizeof number.text, format, value);
    return number;
}

static NumberText shortest(double value, bool is_single)
{
    /* Starting from the digits before the point keeps 100 from becoming 1e+02. */
    int digits = fabs(value) >= 1 && fabs(value) < 1e9 ? (int)log10(fabs(value)) + 1 : 1;
    NumberText number = with_digits(value, digits);
    while (digits < DBL_DECIMAL_DIG) {
        double read = g_ascii_strtod(number.text, NULL);
        if ((is_single ? (double)(float)read : read) == value)
            break;
        number = with_digits(value, ++digits);
    }
    if (isfinite(value) && strpbrk(number.text, ".e") == NULL)
        g_strlcat(number.text, ".0", sizeof number.text);
    return number;
}

NumberText number_float(float value)
{
    return shortest(value, true);
}

NumberText number_double(double value)
{
    return shortest(value, false);
}

NumberText number_grouped(unsigned long long value)
{
    char digits[24];
    int count = g_snprintf(digits, sizeof digits, "%llu", value);
    NumberText number = {{0}};
    char *next = number.text;
    for (int position = 0; position < count; position++) {
        if (position > 0 && (count - position) % 3 == 0)
            *next++ = ',';
        *next++ = digits[position];
    }
    return number;
}
