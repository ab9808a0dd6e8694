// Copies of the back buffer, on their way to the library.
//
// Slate queues a frame for drawing before it tells anyone where its widgets went. So a due frame is copied at its
// present, is told afterwards what it must hide, and is handed over at a later present that is due.
#pragma once

#include "CrashcamPicture.h"

#include <atomic>

namespace Crashcam
{

/** What the game thread wanted hidden when it drew a frame. */
struct FFramePrivacy
{
	FMasks Masks;
	uint32_t Epoch = 0;
	bool bPaused = false;
};

/** One recording, as all threads share it. */
struct FRecording
{
	FLibrary Library = MakeIdleLibrary();
	crashcam* Cam = nullptr;
	/** Frames that were drawn in an earlier epoch are never handed over. */
	std::atomic<uint32_t> Epoch{0};

	void Discard()
	{
		++Epoch;
		Library.discard(Cam);
	}

	void SetPaused(bool bPaused)
	{
		Epoch += bPaused ? 1u : 0u;
		Library.set_paused(Cam, bPaused);
	}
};

/** For one thread. `CopyType` has `bool IsReady()` and `void Deliver(const FRecording&, const FMasks&)`. */
template <typename CopyType, uint32_t Capacity>
class TCopyQueue
{
public:
	/** On every present. If the frame is due, `bool Start(CopyType&)` begins to copy it. It never waits. */
	template <typename StartType>
	void Present(const FRecording& Recording, FExtent BackBuffer, StartType Start)
	{
		if (Undescribed)
		{
			// Drawn outside Slate's tick, as a loading screen is, so nobody knows where the masked widgets were.
			Undescribed->Privacy.Masks.bEverything |= Latest.Masks.Count > 0;
			Undescribed = nullptr;
		}
		if (BackBuffer.Width < 2 || BackBuffer.Height < 2 || !Recording.Library.wants_frame(Recording.Cam))
		{
			return;
		}
		DeliverNewest(Recording);
		FSlot& Slot = Slots[(First + Count) % Capacity];
		if (Count < Capacity && !Latest.bPaused && Start(Slot.Copy))
		{
			Slot.BackBuffer = BackBuffer;
			Slot.Privacy = Latest;
			Undescribed = &Slot;
			++Count;
		}
	}

	/** After each of Slate's ticks, in order with the presents. */
	void Describe(const FFramePrivacy& Privacy)
	{
		Latest = Privacy;
		if (Undescribed)
		{
			Undescribed->Privacy = Privacy;
			Undescribed = nullptr;
		}
	}

private:
	struct FSlot
	{
		CopyType Copy;
		FExtent BackBuffer;
		FFramePrivacy Privacy;
	};

	void DeliverNewest(const FRecording& Recording)
	{
		FSlot* Newest = nullptr;
		for (; Count > 0 && Slots[First].Copy.IsReady(); First = (First + 1) % Capacity, --Count)
		{
			Newest = &Slots[First];
		}
		if (Newest && !Newest->Privacy.bPaused && Newest->Privacy.Epoch == Recording.Epoch)
		{
			Newest->Copy.Deliver(Recording, Newest->Privacy.Masks.InFractionsOf(Newest->BackBuffer));
		}
		else
		{
			Recording.Library.heartbeat(Recording.Cam);
		}
	}

	FSlot Slots[Capacity];
	uint32_t First = 0;
	uint32_t Count = 0;
	FSlot* Undescribed = nullptr;
	FFramePrivacy Latest;
};

} // namespace Crashcam
