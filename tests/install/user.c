/* A user's first program. It is built against an installed crashcam, as C and as C++, and crashes. */
#include <crashcam.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int main(int count, char **arguments)
{
    static unsigned char picture[90][160][4];
    crashcam *cam;
    crashcam_options options;
    memset(&options, 0, sizeof options);
    options.struct_size = sizeof options;
    options.directory = arguments[count - 1];
    puts(crashcam_result_string(crashcam_start(&options, &cam)));
    fflush(stdout);

    crashcam_pixels pixels;
    memset(&pixels, 0, sizeof pixels);
    memset(picture, 200, sizeof picture);
    pixels.struct_size = sizeof pixels;
    pixels.data = picture;
    pixels.width = 160;
    pixels.height = 90;
    crashcam_submit_pixels(cam, &pixels);
    abort();
}
