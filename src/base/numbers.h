/* Numbers as text, the same in every locale. */
#ifndef BTQC_BASE_NUMBERS_H
#define BTQC_BASE_NUMBERS_H

/* Returned by value, so that `number_float(x).text` can be an argument. */
typedef struct {
    char text[48];
} NumberText;

/* The shortest text that reads back as the same value. A finite one has a point or an exponent. */
NumberText number_float(float value);
NumberText number_double(double value);

/* 1234567 gives "1,234,567". */
NumberText number_grouped(unsigned long long value);

#endif
