/* A request's body as a list of pieces. */
#include "sentry/body.h"

#include <stdlib.h>
#include <string.h>

static void free_piece(body_piece piece)
{
    free(piece.data);
    os_file_close(piece.file);
}

static void add_piece(body *b, body_piece piece)
{
    if (b->count == BODY_MAX_PIECES || (!piece.data && !piece.file)) {
        free_piece(piece);
        b->incomplete = true;
        return;
    }
    b->pieces[b->count++] = piece;
    b->bytes += piece.bytes;
}

void body_add_bytes(body *b, const void *data, size_t size)
{
    char *copy = data ? malloc(size + 1) : NULL;
    if (copy) {
        memcpy(copy, data, size);
    }
    add_piece(b, (body_piece){.data = copy, .bytes = size});
}

void body_add_text(body *b, const char *text)
{
    body_add_bytes(b, text, text ? strlen(text) : 0);
}

void body_add_file(body *b, os_file *file, uint64_t bytes)
{
    add_piece(b, (body_piece){.file = file, .bytes = bytes});
}

bool body_read(const body *b, uint64_t offset, void *out, size_t size)
{
    char *next = out;
    for (const body_piece *piece = b->pieces; piece < b->pieces + b->count && size > 0; piece++) {
        if (offset >= piece->bytes) {
            offset -= piece->bytes;
            continue;
        }
        size_t step = piece->bytes - offset < size ? (size_t)(piece->bytes - offset) : size;
        if (piece->data) {
            memcpy(next, piece->data + offset, step);
        } else if (!os_file_read(piece->file, offset, next, step)) {
            return false;
        }
        next += step;
        size -= step;
        offset = 0;
    }
    return size == 0;
}

void body_clear(body *b)
{
    for (size_t i = 0; i < b->count; i++) {
        free_piece(b->pieces[i]);
    }
    *b = (body){0};
}
