/* What makes an event of a report.json, which a person may have edited. */
#include "sentry/envelope.h"
#include "sentry/fuzz_text.h"

static void check_holds_no_path(const cJSON *object, const char *name)
{
    CHECK(!strpbrk(json_text_of(object, name, ""), "/\\"));
}

static void check_frames(const cJSON *owners)
{
    const cJSON *owner, *frame;
    cJSON_ArrayForEach(owner, json_field(owners, "values"))
    {
        cJSON_ArrayForEach(frame, json_field(json_field(owner, "stacktrace"), "frames"))
        {
            check_holds_no_path(frame, "package");
            check_holds_no_path(frame, "filename");
        }
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    envelope_source source = {.json = cJSON_ParseWithLength((const char *)data, size),
                              .id = "0123456789ab4def8123456789abcdef",
                              .program = "game"};
    char *text = envelope_print_event(&source, &(event_company){0}, &(problem){""});
    cJSON *event = cJSON_Parse(text);
    CHECK(event);
    check_frames(json_field(event, "exception"));
    check_frames(json_field(event, "threads"));
    const cJSON *image;
    cJSON_ArrayForEach(image, json_field(json_field(event, "debug_meta"), "images"))
    {
        for (const cJSON *field = image->child; field; field = field->next) {
            check_holds_no_path(image, field->string);
        }
    }
    cJSON_Delete(event);
    free(text);
    cJSON_Delete(source.json);
    return 0;
}

void fuzz_seeds(void (*add)(const void *data, size_t size))
{
    static const char *const seeds[] = {
        "{\"reason\":\"crash\",\"signal\":\"SIGSEGV\",\"user\":\"u\",\"fault\":{\"address\":\"0x28\"},"
        "\"threads\":[{\"id\":1,\"name\":\"a\",\"crashed\":true,\"frames\":[{\"address\":\"0x1010\",\"module\":"
        "\"g\","
        "\"function\":\"f\",\"file\":\"/a/b.c\",\"line\":3,\"inlined\":true},{\"address\":\"0x1010\"}]},"
        "{\"id\":2,\"frames\":[{\"address\":\"0x2010\"}]}],"
        "\"modules\":[{\"name\":\"/a/g\",\"base\":\"0x1000\",\"size\":64,\"build_id\":\"0102\"},{\"name\":\"d\","
        "\"base\":\"0x2000\",\"size\":64,\"build_id\":\"01-1\",\"code_id\":\"1\",\"debug_file\":\"C:\\\\d.pdb\"}]"
        "}",
        "{\"reason\":\"manual\",\"exception\":{\"type\":\"E\",\"message\":\"m\"},\"marks\":[{\"text\":\"t\"}],"
        "\"threads\":[{\"presents\":true,\"frames\":[{\"function\":\"f\",\"file\":\"a.lua\"}]}]}"};
    fuzz_add_texts(add, seeds, COUNT_OF(seeds));
}
