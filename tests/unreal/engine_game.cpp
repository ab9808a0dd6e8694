/* Runs the whole plugin in the stand-in engine, with the real library, and ends with a fatal error.
 * Usage: engine_game PLUGIN SAVED DSN [WORD...]. Whatever is magenta, or a 3 kHz tone, must never reach a clip.
 *   editor, in-editor     it is the editor; Record In Editor is set
 *   sound, input          those settings are on
 *   bug                   the player reports one, and the game ends cleanly
 *   restart               a first recording is stopped halfway
 *   revoke, drop          Sentry's consent is revoked; its before-send handler drops the crash */
#include "CrashcamSettings.h"
#include "CrashcamSubsystem.h"
#include "engine/sentry.h"
#include "engine/slate.h"

#include <algorithm>
#include <cmath>
#include <unistd.h>

enum { WIDTH = 640, HEIGHT = 360, FRAMES = 30, FRAME_MS = 34, RATE = 48000 };

static FSlateApplication slate;
static FSlateRenderer renderer;
static UGameViewportClient viewport;
static UWidget chat;
static UCrashcamSubsystem plugin;

static void draw(int frame)
{
    static const FTextureRHIRef back = new FRHITexture({WIDTH, HEIGHT}, PF_B8G8R8A8);
    const int left = frame * 134 % 560;
    std::fill(back->pixels.begin(), back->pixels.end(), 0x606060);
    for (int y = 260; y < 320; y++) {
        std::fill_n(back->pixels.begin() + y * WIDTH + left, 60, 0xff00ff);
    }
    chat.drawn->geometry.box = {float(left), 260, float(left + 60), 320};
    renderer.presenting.Broadcast(*viewport.window.Get(), back);
    slate.ticked.Broadcast(0);
}

/* A listener that has been dropped hears the secret. */
static void mix(int frame)
{
    const auto &listeners = GetMutableDefault<FAudioDevice>()->listeners;
    for (const auto &listener : listeners) {
        enum { COUNT = RATE * FRAME_MS / 1000 };
        float samples[2 * COUNT];
        const double hertz = &listener == &listeners.back() ? 500 : 3000;
        for (int i = 0; i < 2 * COUNT; i++) {
            samples[i] = float(0.5 * sin(2 * M_PI * hertz * (frame * COUNT + i / 2) / double(RATE)));
        }
        listener->OnNewSubmixBuffer(nullptr, samples, 2 * COUNT, 2, RATE, 0);
    }
}

static void use_the_controls(IInputProcessor &input)
{
    bool taken = input.HandleKeyDownEvent(slate, {{"F5"}});
    taken |= input.HandleKeyDownEvent(slate, {{"Gamepad_FaceButton_Bottom"}});
    taken |= input.HandleKeyDownEvent(slate, {{"Gamepad_LeftStick_Up"}});
    taken |= input.HandleAnalogInputEvent(slate, {{{"Gamepad_LeftY"}}, 1});
    taken |= input.HandleMouseButtonDownEvent(slate, {{"RightMouseButton"}, {100 + WIDTH / 4, 50 + HEIGHT / 2}});
    viewport.window->active = false;
    taken |= input.HandleKeyDownEvent(slate, {{"F6"}});
    viewport.window->active = true;
    slate.focused = MakeShared<SWidget>();
    slate.focused->type = "SEditableText";
    taken |= input.HandleKeyDownEvent(slate, {{"F7"}});
    taken |= input.HandleKeyDownEvent(slate, {{"W"}, 'W'});
    check(!taken);
}

int main(int count, char **arguments)
{
    const auto has = [=](std::string_view word) { return std::count(arguments + 4, arguments + count, word) > 0; };
    setvbuf(stdout, nullptr, _IOLBF, 0);
    plugin_folder = UTF8_TO_TCHAR(arguments[1]);
    saved_folder = UTF8_TO_TCHAR(arguments[2]);
    GetMutableDefault<USentrySettings>()->dsn = UTF8_TO_TCHAR(arguments[3]);
    GIsEditor = has("editor");
    UCrashcamSettings &settings = *GetMutableDefault<UCrashcamSettings>();
    settings.bRecordAtLaunch = true;
    settings.bRecordInEditor = has("in-editor");
    settings.bRecordSound = has("sound");
    settings.bRecordInput = has("input");
    settings.Width = WIDTH / 2;
    settings.Height = HEIGHT / 2;
    settings.Encoder = u"software";

    /* Subsystems start before there is anything to draw with. */
    FSubsystemCollectionBase subsystems;
    plugin.Initialize(subsystems);
    plugin.SetTag(u"map", u"caves");
    FSlateApplication::current = &slate;
    slate.renderer = &renderer;
    viewport.window = MakeShared<SWindow>();
    viewport.window->geometry.box = {100, 50, 100 + WIDTH, 50 + HEIGHT};
    GEngine->GameViewport = &viewport;
    FCoreDelegates::OnFEngineLoopInitComplete.Broadcast();
    GIsRunning = true;

    chat.drawn = MakeShared<SWidget>();
    plugin.MaskWidget(&chat);
    for (int frame = 1; frame <= FRAMES; frame++, usleep(1000 * FRAME_MS)) {
        if (frame == 10 && has("restart")) {
            plugin.StopRecording();
            mix(frame);
            plugin.StartRecording();
        } else if (frame == 20 && slate.processor) {
            use_the_controls(*slate.processor.Get());
        } else if (frame == 25 && has("revoke")) {
            GetMutableDefault<USentrySubsystem>()->consent = EUserConsent::Revoked;
        } else if (frame == 25 && has("drop")) {
            /* The game thread may tick on while another crashes. */
            UCrashcamSubsystem::HoldCrashReport();
        }
        draw(frame);
        mix(frame);
    }
    puts("played");
    if (has("bug")) {
        check(plugin.ReportBug(u"The door is stuck", u"I pushed."));
        plugin.Deinitialize();
        return 0;
    }
    FCoreDelegates::OnHandleSystemError.Broadcast();
    _exit(3);
}
