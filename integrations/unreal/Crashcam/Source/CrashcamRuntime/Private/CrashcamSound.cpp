// Listens to a device's main submix, on the mixer's thread.
#include "CrashcamSound.h"

#include "AudioDevice.h"
#include "AudioDeviceManager.h"
#include "ISubmixBufferListener.h"
#include "Misc/ScopeLock.h"

class FCrashcamListener final : public ISubmixBufferListener
{
public:
	explicit FCrashcamListener(const Crashcam::FRecording& InRecording) : Recording(&InRecording)
	{
	}

	/** The mixer lets a listener go only some buffers after it is asked to. */
	void Deafen()
	{
		const FScopeLock Lock(&Guard);
		Recording = nullptr;
	}

	virtual void OnNewSubmixBuffer(const USoundSubmix*, float* AudioData, int32 NumSamples, int32 NumChannels,
		const int32 SampleRate, double) override
	{
		const FScopeLock Lock(&Guard);
		if (Recording && NumChannels > 0)
		{
			crashcam_audio Block = {};
			Block.struct_size = sizeof(Block);
			Block.data = AudioData;
			Block.frames = static_cast<uint32>(NumSamples / NumChannels);
			Block.channels = static_cast<uint32>(NumChannels);
			Block.sample_rate = static_cast<uint32>(SampleRate);
			Recording->Library.submit_audio(Recording->Cam, &Block);
		}
	}

	virtual const FString& GetListenerName() const override
	{
		return Name;
	}

private:
	const FString Name = TEXT("Crashcam");
	FCriticalSection Guard;
	const Crashcam::FRecording* Recording;
};

FCrashcamSound::FCrashcamSound(const Crashcam::FRecording& InRecording) : Recording(InRecording)
{
}

FCrashcamSound::~FCrashcamSound()
{
	Follow(nullptr);
}

void FCrashcamSound::Follow(FAudioDevice* Device)
{
	if (Listener.IsValid() && (!Device || Device->DeviceID != DeviceId))
	{
		Listener->Deafen();
		// By its id, since the device may be gone.
		FAudioDeviceManager* Manager = FAudioDeviceManager::Get();
		if (FAudioDevice* Last = Manager ? Manager->GetAudioDeviceRaw(DeviceId) : nullptr)
		{
			Last->UnregisterSubmixBufferListener(Listener.ToSharedRef(), Last->GetMainSubmixObject());
		}
		Listener.Reset();
	}
	if (Device && !Listener.IsValid())
	{
		Listener = MakeShared<FCrashcamListener>(Recording);
		DeviceId = Device->DeviceID;
		Device->RegisterSubmixBufferListener(Listener.ToSharedRef(), Device->GetMainSubmixObject());
	}
}
