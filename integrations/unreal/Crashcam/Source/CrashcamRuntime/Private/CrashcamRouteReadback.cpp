// For any RHI: shrinks the back buffer with the engine's own shader, and reads it back without waiting.
#include "CrashcamRoute.h"

#include "CommonRenderResources.h"
#include "GlobalShader.h"
#include "RHIGPUReadback.h"
#include "RHIStaticStates.h"
#include "RenderGraphBuilder.h"
#include "RenderGraphUtils.h"
#include "ScreenPass.h"

namespace Crashcam
{

static constexpr ETextureCreateFlags DrawnAndSampled =
	ETextureCreateFlags::RenderTargetable | ETextureCreateFlags::ShaderResource;

static FIntPoint ToPoint(FExtent Size)
{
	return FIntPoint(static_cast<int32>(Size.Width), static_cast<int32>(Size.Height));
}

static FRDGTextureRef CreateScratch(FRDGBuilder& Graph, FExtent Size, EPixelFormat Format)
{
	return Graph.CreateTexture(
		FRDGTextureDesc::Create2D(ToPoint(Size), Format, FClearValueBinding::None, DrawnAndSampled),
		TEXT("Crashcam.Scratch"));
}

static void AddStretchPass(FRDGBuilder& Graph, FRDGTextureRef From, FRDGTextureRef To)
{
	FCopyRectPS::FParameters* Parameters = Graph.AllocParameters<FCopyRectPS::FParameters>();
	Parameters->InputTexture = From;
	Parameters->InputSampler = TStaticSamplerState<SF_Bilinear>::GetRHI();
	Parameters->RenderTargets[0] = FRenderTargetBinding(To, ERenderTargetLoadAction::ENoAction);
	const TShaderMapRef<FScreenPassVS> VertexShader(GetGlobalShaderMap(GMaxRHIFeatureLevel));
	const TShaderMapRef<FCopyRectPS> PixelShader(GetGlobalShaderMap(GMaxRHIFeatureLevel));
	AddDrawScreenPass(Graph, RDG_EVENT_NAME("Crashcam"), FScreenPassViewInfo(), FScreenPassTextureViewport(To),
		FScreenPassTextureViewport(From), VertexShader, PixelShader, Parameters);
}

static void Shrink(FRHICommandListImmediate& RHICmdList, FRHITexture* BackBuffer, FRHITexture* Target)
{
	const FExtent Size{BackBuffer->GetSizeX(), BackBuffer->GetSizeY()};
	const FExtent Goal{Target->GetSizeX(), Target->GetSizeY()};
	FRDGBuilder Graph(RHICmdList);
	// A shader may not read every RHI's back buffer.
	FRDGTextureRef Current = CreateScratch(Graph, Size, BackBuffer->GetFormat());
	FRDGTextureRef Source = RegisterExternalTexture(Graph, BackBuffer, TEXT("Crashcam.BackBuffer"));
	AddCopyTexturePass(Graph, Source, Current);
	Graph.SetTextureAccessFinal(Source, ERHIAccess::CopySrc);
	for (FExtent Step = NextShrinkStep(Size, Goal); !(Step == Goal); Step = NextShrinkStep(Step, Goal))
	{
		FRDGTextureRef Next = CreateScratch(Graph, Step, Target->GetFormat());
		AddStretchPass(Graph, Current, Next);
		Current = Next;
	}
	AddStretchPass(Graph, Current, RegisterExternalTexture(Graph, Target, TEXT("Crashcam.Shrunken")));
	Graph.Execute();
}

class FReadbackCopy
{
public:
	bool Start(FRHICommandListImmediate& RHICmdList, FRHITexture* BackBuffer, FExtent Size, uint32 InColorSpace)
	{
		ColorSpace = InColorSpace;
		const EPixelFormat Format = IsHDR() ? PF_FloatRGBA : PF_B8G8R8A8;
		if (!Shrunken.IsValid() || Shrunken->GetSizeXY() != ToPoint(Size) || Shrunken->GetFormat() != Format)
		{
			Shrunken = RHICmdList.CreateTexture(
				FRHITextureCreateDesc::Create2D(TEXT("Crashcam.Shrunken"), ToPoint(Size), Format)
					.SetFlags(DrawnAndSampled)
					.SetInitialState(ERHIAccess::SRVMask));
			// A readback keeps the size and format of its first copy.
			Readback = MakeUnique<FRHIGPUTextureReadback>(TEXT("Crashcam.Readback"));
		}
		Shrink(RHICmdList, BackBuffer, Shrunken);
		RHICmdList.Transition(FRHITransitionInfo(Shrunken.GetReference(), ERHIAccess::Unknown, ERHIAccess::CopySrc));
		Readback->EnqueueCopy(RHICmdList, Shrunken.GetReference());
		return true;
	}

	bool IsReady()
	{
		return Readback->IsReady();
	}

	void Deliver(const FRecording& Recording, const FMasks& Masks)
	{
		int32 PitchInPixels = 0;
		crashcam_pixels Pixels = {};
		Pixels.struct_size = sizeof(Pixels);
		Pixels.data = Readback->Lock(PitchInPixels);
		Pixels.width = Shrunken->GetSizeX();
		Pixels.height = Shrunken->GetSizeY();
		Pixels.stride = static_cast<int64>(PitchInPixels) * (IsHDR() ? 8 : 4);
		Pixels.format = IsHDR() ? CRASHCAM_FORMAT_RGBA16F : CRASHCAM_FORMAT_BGRA8;
		Pixels.color_space = ColorSpace;
		Pixels.masks = Masks.Rects;
		Pixels.mask_count = Masks.Count;
		Recording.Library.submit_pixels(Recording.Cam, &Pixels);
		if (Pixels.data)
		{
			Readback->Unlock();
		}
	}

private:
	bool IsHDR() const
	{
		return ColorSpace != CRASHCAM_COLOR_SPACE_SRGB;
	}

	FTextureRHIRef Shrunken;
	TUniquePtr<FRHIGPUTextureReadback> Readback;
	uint32 ColorSpace = CRASHCAM_COLOR_SPACE_SRGB;
};

class FReadbackRoute final : public ICrashcamRoute
{
public:
	FReadbackRoute(const FRecording& InRecording, FExtent InCanvas) : Recording(InRecording), Canvas(InCanvas)
	{
	}

	void Present(FRHICommandListImmediate& RHICmdList, FRHITexture* BackBuffer, uint32 ColorSpace) override
	{
		const FExtent Size{BackBuffer->GetSizeX(), BackBuffer->GetSizeY()};
		Queue.Present(Recording, Size,
			[&](FReadbackCopy& Copy)
			{ return Copy.Start(RHICmdList, BackBuffer, ShrunkenSize(Size, Canvas), ColorSpace); });
	}

	void Describe(FRHICommandListImmediate&, const FFramePrivacy& Privacy) override
	{
		Queue.Describe(Privacy);
	}

private:
	const FRecording& Recording;
	const FExtent Canvas;
	TCopyQueue<FReadbackCopy, 4> Queue;
};

} // namespace Crashcam

TUniquePtr<ICrashcamRoute> MakeCrashcamReadbackRoute(const Crashcam::FRecording& Recording, Crashcam::FExtent Canvas)
{
	return MakeUnique<Crashcam::FReadbackRoute>(Recording, Canvas);
}
