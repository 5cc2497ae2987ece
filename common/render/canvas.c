#include "render/canvas.h"

#include "base/prose.h"
#include "base/source.h"
#include "base/text.h"
#include "render/markup.h"

#include <math.h>
#include <string.h>

enum { TITLE_COLUMNS = 76, CAPTION_COLUMNS = 100, QUOTE_COLUMNS = 100, LABEL_SIZE = 11 };

/** Blue, purple and red differ in lightness too, and no picture relies on colour alone. */
static const struct {
    const char *strong;
    const char *pale;
} inks[] = {
    [INK_PLAIN] = {"#1f2933", "#ffffff"}, [INK_FAINT] = {"#6b7682", "#eef1f4"},
    [INK_FIRST] = {"#1c64b8", "#d9e8fa"}, [INK_SECOND] = {"#7a4bb0", "#ebe0f7"},
    [INK_WRONG] = {"#cf2a1b", "#fddcd7"},
};
static const char monospace[] = " font-family=\"DejaVu Sans Mono,Menlo,Consolas,monospace\"";

static void put_text(canvas *self, point at, const char *attributes, ink colour, const char *text)
{
    fprintf(self->out, "<text x=\"%d\" y=\"%d\" fill=\"%s\"%s>", at.x, at.y, inks[colour].strong,
            attributes);
    markup_text(self->out, text);
    fputs("</text>\n", self->out);
}

static void put_paragraph(canvas *self, const char *text, size_t columns, const char *attributes)
{
    AUTO_FREE char *wrapped = NULL;
    FILE *lines = text_stream(&wrapped, &(size_t){0});
    prose_wrap(lines, text, "", columns);
    fclose(lines);
    char *rest = NULL;
    for (char *line = strtok_r(wrapped, "\n", &rest); line; line = strtok_r(NULL, "\n", &rest)) {
        self->y += 19;
        put_text(self, (point){CANVAS_MARGIN, self->y}, attributes, INK_PLAIN, line);
    }
    self->y += 12;
}

void canvas_open(canvas *self, const char *title)
{
    *self = (canvas){.title = title, .y = 8};
    self->out = text_stream(&self->body, &self->size);
    put_paragraph(self, title, TITLE_COLUMNS, " font-size=\"15\" font-weight=\"bold\"");
}

char *canvas_close(canvas *self, const char *caption)
{
    put_paragraph(self, caption, CAPTION_COLUMNS, " font-size=\"13\"");
    fclose(self->out);

    char *svg = NULL;
    FILE *out = text_stream(&svg, &(size_t){0});
    int height = self->y + 4;
    fprintf(out,
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%d\" "
            "viewBox=\"0 0 %d %d\" role=\"img\" font-size=\"12\" "
            "font-family=\"Helvetica,Arial,Liberation Sans,sans-serif\">\n<title>",
            CANVAS_WIDTH, height, CANVAS_WIDTH, height);
    markup_text(out, self->title);
    fputs("</title>\n<desc>", out);
    markup_text(out, caption);
    fprintf(out, "</desc>\n<rect width=\"%d\" height=\"%d\" fill=\"#ffffff\"/>\n%s</svg>\n",
            CANVAS_WIDTH, height, self->body);
    fclose(out);
    free(self->body);
    return svg;
}

void canvas_quote(canvas *self, ink colour, const char *file, unsigned line)
{
    AUTO_FREE char *place = source_place(file, line);
    AUTO_FREE char *quote = source_quote(file, line);
    AUTO_FREE char *text = text_format("%s: %s", place, quote);
    if (strlen(text) > QUOTE_COLUMNS)
        memcpy(text + QUOTE_COLUMNS - 3, "...", sizeof "...");
    put_text(self, (point){CANVAS_MARGIN, self->y + 14}, monospace, colour, text);
    self->y += 24;
}

void canvas_text(canvas *self, point at, anchor side, ink colour, const char *format, ...)
{
    static const char *const anchors[] = {"", " text-anchor=\"middle\"", " text-anchor=\"end\""};
    AUTO_FREE char *text = TEXT_OF_ARGUMENTS(format);
    put_text(self, at, anchors[side], colour, text);
}

static void start_rectangle(canvas *self, box area, const char *fill)
{
    fprintf(self->out, "<rect x=\"%d\" y=\"%d\" width=\"%d\" height=\"%d\" fill=\"%s\"", area.x,
            area.y, area.width, area.height, fill);
}

void canvas_cell(canvas *self, box area, ink colour, bool dashed, const char *label)
{
    start_rectangle(self, area, inks[colour].pale);
    fprintf(self->out, " stroke=\"%s\"%s/>\n",
            colour == INK_FAINT ? "#c5ccd4" : inks[colour].strong,
            dashed ? " stroke-dasharray=\"4 3\"" : "");
    if (!*label)
        return;
    // A digit is a little under three fifths as wide as its type is high.
    int size = (area.width - 2) * 9 / (5 * (int)strlen(label));
    size = size < LABEL_SIZE ? size : LABEL_SIZE;
    AUTO_FREE char *attributes = text_format(" font-size=\"%d\" text-anchor=\"middle\"", size);
    point middle = {area.x + area.width / 2, area.y + (area.height + size) / 2 - 1};
    put_text(self, middle, attributes, colour == INK_FAINT ? INK_FAINT : INK_PLAIN, label);
}

void canvas_fill(canvas *self, box area, ink colour, bool strong)
{
    start_rectangle(self, area, strong ? inks[colour].strong : inks[colour].pale);
    fputs("/>\n", self->out);
}

void canvas_line(canvas *self, point from, point to, ink colour)
{
    fprintf(self->out, "<path d=\"M%d %dL%d %d\" stroke=\"%s\"/>\n", from.x, from.y, to.x, to.y,
            inks[colour].strong);
}

void canvas_arrow(canvas *self, point from, point to, ink colour)
{
    static const double head_length = 8;
    static const double head_spread = 0.35;
    canvas_line(self, from, to, colour);
    double back = atan2(from.y - to.y, from.x - to.x);
    fprintf(self->out, "<path d=\"M%d %d", to.x, to.y);
    for (int side = -1; side <= 1; side += 2)
        fprintf(self->out, "L%ld %ld", to.x + lround(head_length * cos(back + side * head_spread)),
                to.y + lround(head_length * sin(back + side * head_spread)));
    fprintf(self->out, "z\" fill=\"%s\"/>\n", inks[colour].strong);
}
