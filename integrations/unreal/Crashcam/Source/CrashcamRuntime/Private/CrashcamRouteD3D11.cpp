// For Direct3D 11, where the engine's readback would stall its RHI thread: the library's own GPU capture. The
// immediate context belongs to that thread, so everything here runs there, between the engine's commands.
#include "CrashcamRoute.h"

#if WITH_CRASHCAM_D3D11

#include "ID3D11DynamicRHI.h"
#include "RHICommandList.h"

namespace Crashcam
{

class FD3D11Copy
{
public:
	bool Start(crashcam_d3d11* InCapture, FRHITexture* BackBuffer, uint32 InColorSpace)
	{
		ID3D11DynamicRHI* RHI = GetID3D11DynamicRHI();
		ID3D11Texture2D* Source = static_cast<ID3D11Texture2D*>(RHI->RHIGetResource(BackBuffer));
		D3D11_TEXTURE2D_DESC Wanted;
		Source->GetDesc(&Wanted);
		if (!Texture.IsValid() || Wanted.Width != Desc.Width || Wanted.Height != Desc.Height ||
			Wanted.Format != Desc.Format)
		{
			Desc = Wanted;
			Desc.BindFlags = D3D11_BIND_SHADER_RESOURCE;
			Desc.MiscFlags = 0;
			if (RHI->RHIGetDevice()->CreateTexture2D(&Desc, nullptr, Texture.GetInitReference()) < 0)
			{
				return false;
			}
		}
		RHI->RHIGetDeviceContext()->CopyResource(Texture.GetReference(), Source);
		Capture = InCapture;
		ColorSpace = InColorSpace;
		return true;
	}

	/** The context keeps the copy and the capture in order. */
	bool IsReady() const
	{
		return true;
	}

	void Deliver(const FRecording& Recording, const FMasks& Masks)
	{
		crashcam_d3d11_picture Picture = {};
		Picture.struct_size = sizeof(Picture);
		Picture.texture = Texture.GetReference();
		Picture.width = Desc.Width;
		Picture.height = Desc.Height;
		Picture.color_space = ColorSpace;
		Picture.masks = Masks.Rects;
		Picture.mask_count = Masks.Count;
		Recording.Library.d3d11_capture(Capture, &Picture);
	}

private:
	crashcam_d3d11* Capture = nullptr;
	TRefCountPtr<ID3D11Texture2D> Texture;
	D3D11_TEXTURE2D_DESC Desc = {};
	uint32 ColorSpace = CRASHCAM_COLOR_SPACE_SRGB;
};

class FD3D11Route final : public ICrashcamRoute
{
public:
	explicit FD3D11Route(const FRecording& InRecording) : Recording(InRecording)
	{
		FRHICommandListImmediate::Get().EnqueueLambda([this](FRHICommandListBase&) { Create(); });
	}

	~FD3D11Route() override
	{
		Recording.Library.d3d11_destroy(Capture);
	}

	void Present(FRHICommandListImmediate& RHICmdList, FRHITexture* BackBuffer, uint32 ColorSpace) override
	{
		// As in the engine's own commands, a plain pointer will do: deletion waits for the RHI thread.
		RHICmdList.EnqueueLambda(
			[this, BackBuffer, ColorSpace](FRHICommandListBase&) { Copy(BackBuffer, ColorSpace); });
	}

	void Describe(FRHICommandListImmediate& RHICmdList, const FFramePrivacy& Privacy) override
	{
		RHICmdList.EnqueueLambda([this, Privacy](FRHICommandListBase&) { Queue.Describe(Privacy); });
	}

private:
	void Create()
	{
		crashcam_d3d11_options Options = {};
		Options.struct_size = sizeof(Options);
		Options.context = GetID3D11DynamicRHI()->RHIGetDeviceContext();
		const crashcam_result Result = Recording.Library.d3d11_create(Recording.Cam, &Options, &Capture);
		UE_CLOG(Result != CRASHCAM_OK, LogCrashcam, Warning, TEXT("No pictures from Direct3D 11: %s"),
			UTF8_TO_TCHAR(Recording.Library.result_string(Result)));
	}

	void Copy(FRHITexture* BackBuffer, uint32 ColorSpace)
	{
		if (Capture)
		{
			Recording.Library.d3d11_flush(Capture, 0);
			Queue.Present(Recording, {BackBuffer->GetSizeX(), BackBuffer->GetSizeY()},
				[&](FD3D11Copy& Slot) { return Slot.Start(Capture, BackBuffer, ColorSpace); });
		}
	}

	const FRecording& Recording;
	crashcam_d3d11* Capture = nullptr;
	TCopyQueue<FD3D11Copy, 1> Queue;
};

} // namespace Crashcam

TUniquePtr<ICrashcamRoute> MakeCrashcamD3D11Route(const Crashcam::FRecording& Recording)
{
	return MakeUnique<Crashcam::FD3D11Route>(Recording);
}

#endif
