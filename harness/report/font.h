/* A 5x8 bitmap font, for the labels on pictures. */
#ifndef HARNESS_REPORT_FONT_H
#define HARNESS_REPORT_FONT_H

#include "harness/base/picture.h"

enum { FONT_ADVANCE = 6, FONT_HEIGHT = 8 };

/* Draws from the box's top left, and cuts off what is too wide for it. The box's height sets the
   size, in whole multiples of FONT_HEIGHT. What is not ASCII is drawn as '?'. */
void font_draw(picture_t *picture, rect_t box, uint32_t colour, const char *text);

#endif
