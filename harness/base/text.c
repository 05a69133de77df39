#include "harness/base/text.h"

#include <ctype.h>
#include <errno.h>
#include <locale.h>
#include <stdarg.h>
#include <string.h>
#include <strings.h>
#include <wchar.h>
#include <wctype.h>

#include "harness/base/memory.h"

void text_format(char *buffer, size_t size, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(buffer, size, format, arguments);
    va_end(arguments);
}

void text_append(char *buffer, size_t size, const char *format, ...)
{
    size_t used = strlen(buffer);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(buffer + used, size - used, format, arguments);
    va_end(arguments);
}

char *text_new(const char *format, ...)
{
    char *text;
    va_list arguments;
    va_start(arguments, format);
    int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    return allocated(length < 0 ? NULL : text);
}

bool text_starts_with(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0;
}

bool text_ends_with(const char *text, const char *ending)
{
    size_t length = strlen(text), ending_length = strlen(ending);
    return length >= ending_length && strcasecmp(text + length - ending_length, ending) == 0;
}

bool text_to_number(const char *text, int64_t *number)
{
    bool dollar = text[0] == '$';
    const char *digits = text + dollar;
    if (!isxdigit((unsigned char)digits[digits[0] == '-']))
        return false;
    char *end;
    errno = 0;
    *number = strtoll(digits, &end, dollar || strncasecmp(digits, "0x", 2) == 0 ? 16 : 10);
    return errno == 0 && *end == '\0';
}

const char *text_plural(uint64_t count)
{
    return count == 1 ? "" : "s";
}

void text_make_safe(char *text)
{
    /* Loading the locale opens a file, and nearly all text is plain ASCII. */
    while (*text >= ' ' && *text <= '~')
        text++;
    if (!*text)
        return;
    locale_t utf8 = allocated(newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0));
    locale_t before = uselocale(utf8);
    for (size_t left = strlen(text); left > 0;) {
        wchar_t letter;
        size_t length = mbrtowc(&letter, text, left, &(mbstate_t){0});
        if (length > left || !iswprint((wint_t)letter)) {
            *text = '?';
            length = 1;
        }
        text += length;
        left -= length;
    }
    uselocale(before);
    freelocale(utf8);
}

void text_print_line(FILE *stream, const char *format, ...)
{
    char *line;
    va_list arguments;
    va_start(arguments, format);
    int length = vasprintf(&line, format, arguments);
    va_end(arguments);
    text_make_safe(allocated(length < 0 ? NULL : line));
    fprintf(stream, "%s\n", line);
    free(line);
}

json_t *text_json(const char *text)
{
    char *safe = text_new("%s", text);
    text_make_safe(safe);
    json_t *string = json_string(safe);
    free(safe);
    return string;
}

char *text_shell_word(const char *text)
{
    static const char plain[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+./:,@%";
    if (*text && text[strspn(text, plain)] == '\0')
        return text_new("%s", text);
    char *word = allocate(4 * strlen(text) + 3, 1);
    char *end = stpcpy(word, "'");
    for (; *text; text++)
        end = stpcpy(end, *text == '\'' ? "'\\''" : (char[]){*text, '\0'});
    *end = '\'';
    return word;
}
