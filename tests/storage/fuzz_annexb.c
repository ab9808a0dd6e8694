/* Any bytes, read as Annex B and as AVCC. */
#include "mp4/annexb.h"
#include "mp4/avcc.h"
#include "support/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    avcc_config config;
    CHECK(!avcc_make_config(data, size, &config) || avcc_is_whole(data, size));

    annexb_facts facts;
    size_t avcc_size = annexb_to_avcc(data, size, NULL, &facts);
    CHECK(avcc_size <= annexb_avcc_bound(size) && (facts.has_picture || !facts.is_idr));
    if (avcc_size == 0) {
        CHECK(!facts.has_picture && !facts.has_parameter_sets);
        return 0;
    }
    uint8_t *avcc = malloc(avcc_size);
    CHECK(avcc && annexb_to_avcc(data, size, avcc, NULL) == avcc_size && avcc_is_whole(avcc, avcc_size));
    CHECK(!avcc_make_config(avcc, avcc_size, &config) || facts.has_parameter_sets);
    free(avcc);
    return 0;
}

void fuzz_seeds(void (*add)(const void *data, size_t size))
{
    static const char keyframe[] = "\0\0\0\1\x09\xf0\0\0\0\1\x67\x64\0\x1f\xac\0\0\3\1\0\0\1\x68\xee"
                                   "\0\0\1\x06\x05\x80\0\0\1\x65\x88\x84\0\0\1\x0c\xff\x80\0\0";
    static const char shortest_units[] = "\0\0\1\x41\0\0\1\x41\0\0\1\x41\0\0\1";
    static const char avcc[] = "\0\0\0\4\x67\x42\0\x1f\0\0\0\2\x68\xee\0\0\0\2\x65\x88";
    add(keyframe, sizeof keyframe - 1);
    add(shortest_units, sizeof shortest_units - 1);
    add(avcc, sizeof avcc - 1);
}
