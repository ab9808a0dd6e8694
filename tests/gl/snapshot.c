/* Queries by brute force. */
#include "gl/snapshot.h"

/* Mesa 22 crashes when asked for the device ids that lie just beyond the last name. */
enum { LAST_NAME = 0x9590, MOST_FACTS = 2048, MOST_VALUES = 512, GL_GPU_DISJOINT = 0x8fbb };

typedef enum place {
    PLAIN,
    AT_INDEX_0,
    AT_INDEX_1,
    AT_INDEX_7 = AT_INDEX_0 + 7,
    IN_EVERY_UNIT,
    IN_THE_WINDOW,
    PLACES
} place;

typedef struct fact {
    GLenum name;
    place where;
    uint64_t digest;
} fact;

struct snapshot {
    size_t count;
    fact facts[MOST_FACTS];
};

static GLint integer(GLenum name)
{
    GLint value = 0;
    GL(glGetIntegerv)(name, &value);
    return value;
}

static void ask(const fact *f, void *values)
{
    if (f->where == PLAIN) {
        GL(glGetFloatv)(f->name, values);
    } else if (f->where == IN_EVERY_UNIT) {
        GLint active = integer(GL_ACTIVE_TEXTURE);
        for (GLint unit = integer(GL_MAX_TEXTURE_IMAGE_UNITS) - 1; unit >= 0; unit--) {
            GL(glActiveTexture)(GL_TEXTURE0 + (GLenum)unit);
            ((GLint *)values)[unit] = integer(f->name);
        }
        GL(glActiveTexture)((GLenum)active);
    } else if (f->where == IN_THE_WINDOW) {
        GLint bound = integer(GL_READ_FRAMEBUFFER_BINDING);
        GL(glBindFramebuffer)(GL_READ_FRAMEBUFFER, 0);
        *(GLint *)values = integer(f->name);
        GL(glBindFramebuffer)(GL_READ_FRAMEBUFFER, (GLuint)bound);
    } else {
        GL(glGetIntegeri_v)(f->name, f->where - AT_INDEX_0, values);
    }
}

static uint64_t digest_of(const fact *f)
{
    uint64_t values[MOST_VALUES / 2] = {0};
    uint64_t digest = 0;
    ask(f, values);
    for (size_t i = 0; i < 32; i++) {
        digest = (digest + values[i]) * UINT64_C(0x100000001b3);
    }
    return digest;
}

static bool worth_asking(const fact *f, test_gl_version version)
{
    switch (f->where) {
    case PLAIN:
        return f->name != GL_TIMESTAMP && f->name != GL_GPU_DISJOINT && f->name != GL_DEBUG_LOGGED_MESSAGES &&
               f->name != GL_DEBUG_NEXT_LOGGED_MESSAGE_LENGTH;
    case IN_EVERY_UNIT:
        return f->name == GL_TEXTURE_BINDING_2D || f->name == GL_SAMPLER_BINDING;
    case IN_THE_WINDOW:
        return f->name == GL_READ_BUFFER && (!version.es || version.number >= 30);
    case AT_INDEX_0:
    case AT_INDEX_1:
        return version.number >= 30;
    default:
        return version.number >= 30 && f->name >= GL_SHADER_STORAGE_BUFFER_BINDING &&
               f->name <= GL_SHADER_STORAGE_BUFFER_SIZE;
    }
}

snapshot *snapshot_create(void)
{
    snapshot *s = calloc(1, sizeof *s);
    test_gl_version version = test_gl_current_version();
    CHECK(s && GL(glGetError)() == GL_NO_ERROR);
    /* Nothing between these two ranges is a name. */
    for (GLenum name = 1; name < LAST_NAME; name = name == 0x4100 ? 0x8000 : name + 1) {
        for (place where = PLAIN; where < PLACES; where++) {
            fact f = {name, where, 0};
            if (worth_asking(&f, version) && (digest_of(&f), GL(glGetError)() == GL_NO_ERROR)) {
                CHECK(s->count < MOST_FACTS);
                s->facts[s->count++] = f;
            }
        }
    }
    CHECK(s->count > 80);
    return s;
}

void snapshot_take(snapshot *s)
{
    for (fact *f = s->facts; f < s->facts + s->count; f++) {
        f->digest = digest_of(f);
    }
}

void snapshot_check(snapshot *s)
{
    for (const fact *f = s->facts; f < s->facts + s->count; f++) {
        CHECK_THAT(f->digest == digest_of(f), "state 0x%04x changed (place %d)", f->name, f->where);
    }
}

void snapshot_destroy(snapshot *s)
{
    free(s);
}
