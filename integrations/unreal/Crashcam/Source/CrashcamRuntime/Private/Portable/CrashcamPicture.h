// The geometry of a back buffer: its masks, and the steps by which it shrinks.
#pragma once

#include "CrashcamLibrary.h"

#include <algorithm>

namespace Crashcam
{

struct FExtent
{
	uint32_t Width = 0;
	uint32_t Height = 0;

	bool operator==(const FExtent& Other) const
	{
		return Width == Other.Width && Height == Other.Height;
	}
};

struct FMasks
{
	crashcam_rect Rects[CRASHCAM_MAX_MASKS] = {};
	uint32_t Count = 0;
	bool bEverything = false;

	/** In the back buffer's pixels. A mirrored widget's edges may come in either order. */
	void Add(float Left, float Top, float Right, float Bottom)
	{
		if (Count == CRASHCAM_MAX_MASKS)
		{
			bEverything = true;
			return;
		}
		// A NaN survives this, and the library then hides the whole picture.
		const float Width = Right - Left;
		const float Height = Bottom - Top;
		Rects[Count++] = {
			std::min(Left, Right), std::min(Top, Bottom), Width < 0 ? -Width : Width, Height < 0 ? -Height : Height};
	}

	/** As the library takes them, which holds for a shrunken copy too. */
	FMasks InFractionsOf(FExtent BackBuffer) const
	{
		if (bEverything)
		{
			return {{{0, 0, 1, 1}}, 1, false};
		}
		const float Width = static_cast<float>(BackBuffer.Width);
		const float Height = static_cast<float>(BackBuffer.Height);
		FMasks Fractions = *this;
		for (uint32_t Index = 0; Index < Count; ++Index)
		{
			const crashcam_rect& Rect = Rects[Index];
			Fractions.Rects[Index] = {Rect.x / Width, Rect.y / Height, Rect.width / Width, Rect.height / Height};
		}
		return Fractions;
	}
};

/** The size to read back: what the picture gets on the canvas, but never more than it has. */
inline FExtent ShrunkenSize(FExtent Picture, FExtent Canvas)
{
	const double Scale = std::min(
		static_cast<double>(Canvas.Width) / Picture.Width, static_cast<double>(Canvas.Height) / Picture.Height);
	const auto Even = [Scale](uint32_t Side)
	{ return std::max(2u, static_cast<uint32_t>(Side * Scale / 2 + 0.5) * 2); };
	return Scale < 1 ? FExtent{Even(Picture.Width), Even(Picture.Height)} : Picture;
}

/** A bilinear pass that more than halves a side skips pixels, and small text then flickers. */
inline FExtent NextShrinkStep(FExtent From, FExtent Goal)
{
	return {std::max(Goal.Width, (From.Width + 1) / 2), std::max(Goal.Height, (From.Height + 1) / 2)};
}

} // namespace Crashcam
