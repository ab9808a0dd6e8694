// The game's sound, from the main submix of its world's audio device.
#pragma once

#include "CoreMinimal.h"
#include "Portable/CrashcamQueue.h"

class FAudioDevice;
class FCrashcamListener;

/** For the game thread. Once it is destroyed, the mixer no longer touches the recording. */
class FCrashcamSound
{
public:
	explicit FCrashcamSound(const Crashcam::FRecording& InRecording);
	~FCrashcamSound();

	/** Each Play In Editor may have a device of its own. Null for none. */
	void Follow(FAudioDevice* Device);

private:
	const Crashcam::FRecording& Recording;
	TSharedPtr<FCrashcamListener> Listener;
	uint32 DeviceId = 0;
};
