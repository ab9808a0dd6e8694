/* `--sound`: copies each buffer that the game hands to a WASAPI render stream. XAudio2, DirectSound and waveOut
 * all play through those. We only listen to the game's calls, and make none on its streams. */
#include "channel/outside.h"
#include "channel/streams.h"
#include "hooks/windows/routes.h"

#include <audioclient.h>
#include <mmdeviceapi.h>
#include <mmreg.h>

enum { MOST_STREAMS = 32 };

typedef struct tapped {
    void *client, *renderer; /* only compared: they may have been freed */
    sound_stream stream;
    BYTE *buffer; /* from GetBuffer until its release */
    UINT32 buffer_frames;
    int64_t queue_ends_ns; /* when what the game has written will have been played */
    int64_t used_ns;
} tapped;

static const GUID enumerator_class = {
    0xbcde0395, 0xe52f, 0x467c, {0x8e, 0x3d, 0xc4, 0x57, 0x92, 0x91, 0x69, 0x2e}};
static const GUID enumerator_id = {0xa95664d2, 0x9614, 0x4f35, {0xa7, 0x46, 0xde, 0x8d, 0xb6, 0x36, 0x17, 0xe6}};
static const GUID factory_id = {1, 0, 0, {0xc0, 0, 0, 0, 0, 0, 0, 0x46}};
static const GUID client_id = {0x1cb9ad4c, 0xdbfa, 0x4c32, {0xb1, 0x78, 0xc2, 0xf5, 0x68, 0xa7, 0x03, 0xb2}};
static const GUID client3_id = {0x7ed4ee07, 0x8e67, 0x4cd4, {0x8c, 0x1a, 0x2b, 0x7a, 0x59, 0x87, 0xad, 0x42}};
static const GUID renderer_id = {0xf294acfc, 0x3146, 0x4483, {0xa7, 0xbf, 0xad, 0xdc, 0xa7, 0xc2, 0x60, 0xe2}};

static channel *recording;
static function real_get_class, real_activate_async;
/* Held for a copy at most, and never over a call of the system's. */
static SRWLOCK lock = SRWLOCK_INIT;
static tapped streams[MOST_STREAMS];

bool wasapi_start(void)
{
    char name[OS_SHARED_NAME_SIZE];
    channel *c = os_get_environment(OS_CHANNEL_VARIABLE, name, sizeof name) ? channel_open(name, NULL) : NULL;
    if (c && channel_settings(c)->sound && !settings_switched_off()) {
        recording = c;
    } else {
        channel_close(c);
    }
    return recording != NULL;
}

/* Under the lock. */
static tapped *find(const void *client, const void *renderer)
{
    for (tapped *t = streams; t < streams + MOST_STREAMS; t++) {
        if (client ? t->client == client : t->renderer == renderer) {
            return t;
        }
    }
    return NULL;
}

static int64_t duration_ns(const tapped *t, UINT32 frames)
{
    return frames * NS_PER_SECOND / t->stream.format.sample_rate;
}

static void set_note(const char *text)
{
    channel_key key = channel_lock(recording);
    channel_write_outside_note(recording, OUTSIDE_SOUND, text);
    channel_unlock(recording, key);
}

static bool open_stream(const WAVEFORMATEX *wave, sound_stream *stream)
{
    DWORD tag = wave->wFormatTag == WAVE_FORMAT_EXTENSIBLE ? ((const WAVEFORMATEXTENSIBLE *)wave)->SubFormat.Data1
                                                           : wave->wFormatTag;
    stream_format format = {wave->nSamplesPerSec, wave->nChannels, wave->wBitsPerSample / 8u,
                            tag == WAVE_FORMAT_IEEE_FLOAT};
    return (format.is_float || tag == WAVE_FORMAT_PCM) &&
           wave->nBlockAlign == format.channels * format.sample_bytes &&
           channel_open_stream(recording, format, stream);
}

/* Nobody tells us of a stream's end, so a new one takes the place of the one that has been idle longest. */
static HRESULT note_stream(HRESULT result, void *client, const WAVEFORMATEX *wave)
{
    if (FAILED(result) || !wave) {
        return result;
    }
    tapped fresh = {.client = client, .used_ns = os_now_ns()};
    bool is_known = open_stream(wave, &fresh.stream);
    AcquireSRWLockExclusive(&lock);
    tapped *same = find(client, NULL);
    tapped *oldest = streams;
    for (tapped *t = streams; t < streams + MOST_STREAMS; t++) {
        oldest = t->used_ns < oldest->used_ns ? t : oldest;
    }
    *(same ? same : oldest) = is_known ? fresh : (tapped){0};
    ReleaseSRWLockExclusive(&lock);
    return result;
}

#define ORIGINAL(object, replacement) ((__typeof__(&(replacement)))patch_original(object, (function)(replacement)))

static HRESULT STDMETHODCALLTYPE get_buffer(IAudioRenderClient *renderer, UINT32 frames, BYTE **buffer)
{
    HRESULT result = ORIGINAL(renderer, get_buffer)(renderer, frames, buffer);
    AcquireSRWLockExclusive(&lock);
    tapped *t = find(NULL, renderer);
    if (t && SUCCEEDED(result) && frames > 0) {
        t->buffer = *buffer;
        t->buffer_frames = frames;
    }
    ReleaseSRWLockExclusive(&lock);
    return result;
}

static HRESULT STDMETHODCALLTYPE release_buffer(IAudioRenderClient *renderer, UINT32 frames, DWORD flags)
{
    AcquireSRWLockExclusive(&lock);
    tapped *t = find(NULL, renderer);
    if (t && t->buffer && frames <= t->buffer_frames) {
        t->used_ns = os_now_ns();
        int64_t heard_ns = t->queue_ends_ns > t->used_ns ? t->queue_ends_ns : t->used_ns;
        if (!(flags & AUDCLNT_BUFFERFLAGS_SILENT)) {
            channel_push_stream(recording, &t->stream, t->buffer, frames, heard_ns);
        }
        t->queue_ends_ns = heard_ns + duration_ns(t, frames);
        t->buffer = NULL;
    }
    ReleaseSRWLockExclusive(&lock);
    return ORIGINAL(renderer, release_buffer)(renderer, frames, flags);
}

/* A game asks how much is queued before it writes, and so tells us when its next buffer will be heard. */
static HRESULT STDMETHODCALLTYPE get_padding(IAudioClient *client, UINT32 *frames)
{
    HRESULT result = ORIGINAL(client, get_padding)(client, frames);
    AcquireSRWLockExclusive(&lock);
    tapped *t = find(client, NULL);
    if (t && SUCCEEDED(result)) {
        t->queue_ends_ns = os_now_ns() + duration_ns(t, *frames);
    }
    ReleaseSRWLockExclusive(&lock);
    return result;
}

static HRESULT STDMETHODCALLTYPE get_service(IAudioClient *client, REFIID wanted, void **service)
{
    HRESULT result = ORIGINAL(client, get_service)(client, wanted, service);
    if (FAILED(result) || !IsEqualGUID(wanted, &renderer_id)) {
        return result;
    }
    PATCH_METHOD(*service, IAudioRenderClientVtbl, GetBuffer, get_buffer);
    PATCH_METHOD(*service, IAudioRenderClientVtbl, ReleaseBuffer, release_buffer);
    AcquireSRWLockExclusive(&lock);
    tapped *t = find(client, NULL);
    tapped *earlier = find(NULL, *service);
    if (earlier) {
        earlier->renderer = NULL;
    }
    if (t) {
        t->renderer = *service;
    }
    ReleaseSRWLockExclusive(&lock);
    set_note(t ? "" : "a stream of the game's is not in the sound: it is not PCM of up to 8 channels and 192 kHz");
    return result;
}

static HRESULT STDMETHODCALLTYPE initialize(IAudioClient *client, AUDCLNT_SHAREMODE mode, DWORD flags,
                                            REFERENCE_TIME duration, REFERENCE_TIME period,
                                            const WAVEFORMATEX *wave, const GUID *session)
{
    return note_stream(ORIGINAL(client, initialize)(client, mode, flags, duration, period, wave, session), client,
                       wave);
}

static HRESULT STDMETHODCALLTYPE initialize_shared(IAudioClient3 *client, DWORD flags, UINT32 period,
                                                   const WAVEFORMATEX *wave, const GUID *session)
{
    return note_stream(ORIGINAL(client, initialize_shared)(client, flags, period, wave, session), client, wave);
}

static void patch_client(void *client)
{
    PATCH_METHOD(client, IAudioClientVtbl, Initialize, initialize);
    PATCH_METHOD(client, IAudioClientVtbl, GetService, get_service);
    PATCH_METHOD(client, IAudioClientVtbl, GetCurrentPadding, get_padding);
}

typedef HRESULT(WINAPI *class_getter)(REFCLSID, REFIID, void **);

/* Every client shares its table with one that we make and never start. False if there is no device. */
static bool patch_clients(void)
{
    IClassFactory *factory = NULL;
    IMMDeviceEnumerator *enumerator = NULL;
    IMMDevice *device = NULL;
    IAudioClient *client = NULL;
    bool made = SUCCEEDED(((class_getter)real_get_class)(&enumerator_class, &factory_id, (void **)&factory)) &&
                SUCCEEDED(IClassFactory_CreateInstance(factory, NULL, &enumerator_id, (void **)&enumerator)) &&
                SUCCEEDED(IMMDeviceEnumerator_GetDefaultAudioEndpoint(enumerator, eRender, eConsole, &device)) &&
                SUCCEEDED(IMMDevice_Activate(device, &client_id, CLSCTX_INPROC_SERVER, NULL, (void **)&client));
    void *client3 = com_query(client, &client3_id);
    patch_client(client);
    patch_client(client3);
    PATCH_METHOD(client3, IAudioClient3Vtbl, InitializeSharedAudioStream, initialize_shared);
    com_release(client3);
    com_release(client);
    com_release(device);
    com_release(enumerator);
    com_release(factory);
    return made;
}

/* A second thread waits for the first, or its stream could start unseen. It does not wait for ever, since it may
 * be the system's own, at work for the first. With no device yet, the game's next look for one tries again. */
static void patch_clients_once(void)
{
    enum { PATIENCE_MS = 2000 };
    static _Atomic DWORD patcher;
    static atomic_bool is_done;
    DWORD self = GetCurrentThreadId();
    for (int64_t deadline_ns = os_now_ns() + PATIENCE_MS * NS_PER_MS;
         !is_done && patcher != self && os_now_ns() < deadline_ns; os_sleep_ms(1)) {
        if (atomic_compare_exchange_strong(&patcher, &(DWORD){0}, self)) {
            is_done = is_done || patch_clients();
            patcher = 0;
            return;
        }
    }
}

/* COM calls this, whichever of its functions the game has used. */
static HRESULT WINAPI get_class(REFCLSID class_id, REFIID wanted, void **object)
{
    patch_clients_once();
    return ((class_getter)real_get_class)(class_id, wanted, object);
}

static HRESULT WINAPI activate_async(const wchar_t *path, REFIID wanted, void *parameters, void *handler,
                                     void **operation)
{
    if (real_get_class) {
        patch_clients_once();
    }
    return ((__typeof__(&activate_async))real_activate_async)(path, wanted, parameters, handler, operation);
}

const route wasapi_routes[] = {
    {L"mmdevapi.dll", "DllGetClassObject", (function)get_class, &real_get_class},
    {L"mmdevapi.dll", "ActivateAudioInterfaceAsync", (function)activate_async, &real_activate_async},
    {0}};
