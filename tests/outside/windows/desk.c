/* A window that is drawn with GDI, and WASAPI. */
#include "outside/desk.h"

#include "capture/d3d/com.h"

#include <initguid.h>

#include <audioclient.h>
#include <mmdeviceapi.h>
#include <objbase.h>

static HWND window;
static int window_width, window_height;
static bool exposed;

static LRESULT CALLBACK on_message(HWND to, UINT message, WPARAM w, LPARAM l)
{
    exposed = exposed || message == WM_PAINT;
    return DefWindowProcW(to, message, w, l);
}

/* A popup, because with no window manager Wine waits two seconds whenever it hides any other kind. */
void desk_place(int x, int y, uint32_t width, uint32_t height)
{
    window_width = (int)width;
    window_height = (int)height;
    if (!window) {
        CHECK(RegisterClassW(&(WNDCLASSW){.lpfnWndProc = on_message, .lpszClassName = L"game"}));
        window = CreateWindowExW(WS_EX_TOOLWINDOW, L"game", L"game", WS_POPUP, x, y, window_width, window_height,
                                 NULL, NULL, NULL, NULL);
        CHECK(window);
    }
    SetWindowPos(window, HWND_TOP, x, y, window_width, window_height, SWP_NOACTIVATE | SWP_SHOWWINDOW);
}

void desk_draw(const uint32_t *pixels, uint32_t rows)
{
    BITMAPINFO shape = {.bmiHeader = {.biSize = sizeof shape.bmiHeader,
                                      .biWidth = window_width,
                                      .biHeight = -(int)rows,
                                      .biPlanes = 1,
                                      .biBitCount = 32}};
    HDC context = GetDC(window);
    SetDIBitsToDevice(context, 0, 0, (DWORD)window_width, rows, 0, 0, 0, rows, pixels, &shape, DIB_RGB_COLORS);
    ReleaseDC(window, context);
    /* Wine shows what was drawn once the thread waits for messages. */
    MsgWaitForMultipleObjects(0, NULL, FALSE, 1, QS_ALLINPUT);
}

bool desk_is_exposed(void)
{
    exposed = false;
    for (MSG message; PeekMessageW(&message, NULL, 0, 0, PM_REMOVE);) {
        DispatchMessageW(&message);
    }
    return exposed;
}

void desk_set_minimised(bool minimised)
{
    ShowWindow(window, minimised ? SW_SHOWMINNOACTIVE : SW_SHOWNOACTIVATE);
}

struct speaker {
    IAudioClient *client;
    IAudioRenderClient *renderer;
    WAVEFORMATEX format;
    UINT32 capacity;
};

speaker *speaker_open(uint32_t sample_rate, uint32_t channels)
{
    enum { TENTH_OF_A_SECOND = 1000000 };
    const DWORD convert = AUDCLNT_STREAMFLAGS_AUTOCONVERTPCM | AUDCLNT_STREAMFLAGS_SRC_DEFAULT_QUALITY;
    speaker *s = calloc(1, sizeof *s);
    CHECK(s && SUCCEEDED(CoInitializeEx(NULL, COINIT_MULTITHREADED)));
    s->format = (WAVEFORMATEX){
        WAVE_FORMAT_PCM, (WORD)channels, sample_rate, sample_rate * channels * 2, (WORD)(channels * 2), 16, 0};
    IMMDeviceEnumerator *enumerator = NULL;
    IMMDevice *device = NULL;
    bool opened =
        SUCCEEDED(CoCreateInstance(&CLSID_MMDeviceEnumerator, NULL, CLSCTX_ALL, &IID_IMMDeviceEnumerator,
                                   (void **)&enumerator)) &&
        SUCCEEDED(IMMDeviceEnumerator_GetDefaultAudioEndpoint(enumerator, eRender, eConsole, &device)) &&
        SUCCEEDED(IMMDevice_Activate(device, &IID_IAudioClient, CLSCTX_ALL, NULL, (void **)&s->client)) &&
        SUCCEEDED(IAudioClient_Initialize(s->client, AUDCLNT_SHAREMODE_SHARED, convert, TENTH_OF_A_SECOND, 0,
                                          &s->format, NULL)) &&
        SUCCEEDED(IAudioClient_GetBufferSize(s->client, &s->capacity)) &&
        SUCCEEDED(IAudioClient_GetService(s->client, &IID_IAudioRenderClient, (void **)&s->renderer)) &&
        SUCCEEDED(IAudioClient_Start(s->client));
    com_release(device);
    com_release(enumerator);
    if (!opened) {
        speaker_close(s);
    }
    return opened ? s : NULL;
}

int64_t speaker_await(speaker *s, uint32_t frames)
{
    for (UINT32 queued; SUCCEEDED(IAudioClient_GetCurrentPadding(s->client, &queued)); Sleep(5)) {
        if (queued + frames <= s->capacity) {
            return queued * NS_PER_SECOND / s->format.nSamplesPerSec;
        }
    }
    return -1;
}

bool speaker_write(speaker *s, const int16_t *samples, uint32_t frames)
{
    BYTE *buffer;
    if (FAILED(IAudioRenderClient_GetBuffer(s->renderer, frames, &buffer))) {
        return false;
    }
    memcpy(buffer, samples, (size_t)frames * s->format.nBlockAlign);
    return SUCCEEDED(IAudioRenderClient_ReleaseBuffer(s->renderer, frames, 0));
}

void speaker_close(speaker *s)
{
    com_release(s->renderer);
    com_release(s->client);
    free(s);
}
