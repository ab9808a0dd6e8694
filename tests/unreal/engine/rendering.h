/* A stand-in for Unreal's renderer. A texture is BGRA in memory, and each command runs at once.
 * RHI: DynamicRHI.h RHICommandList.h RHIFwd.h RHIGPUReadback.h RHIStaticStates.h
 * RenderCore: CommonRenderResources.h GlobalShader.h HDRHelper.h RenderGraphBuilder.h RenderGraphUtils.h
 * RenderCore: RenderingThread.h
 * Renderer: ScreenPass.h */
#pragma once

#include "core.h"

enum EPixelFormat { PF_B8G8R8A8, PF_A2B10G10R10, PF_FloatRGBA };
enum ESamplerFilter { SF_Bilinear };
enum class ERHIAccess { Unknown, CopySrc, SRVMask };
enum class ERHIInterfaceType { D3D11, Vulkan };
enum class ERenderTargetLoadAction { ENoAction };
enum class ETextureCreateFlags { RenderTargetable = 1, ShaderResource = 2 };
enum class EImmediateFlushType { FlushRHIThread };

constexpr ETextureCreateFlags operator|(ETextureCreateFlags a, ETextureCreateFlags b)
{
    return ETextureCreateFlags(int(a) | int(b));
}

inline ERHIInterfaceType RHIGetInterfaceType()
{
    return ERHIInterfaceType::Vulkan;
}
inline bool IsHDREnabled()
{
    return false;
}

/* It counts nothing, and what it points to is never freed. */
template <typename T> class TRefCountPtr
{
  public:
    TRefCountPtr(T *given = nullptr) : object(given)
    {
    }
    T *operator->() const
    {
        return object;
    }
    operator T *() const
    {
        return object;
    }
    T *GetReference() const
    {
        return object;
    }
    T **GetInitReference()
    {
        return &object;
    }
    bool IsValid() const
    {
        return object != nullptr;
    }

  private:
    T *object;
};

class FRHITexture
{
  public:
    FRHITexture(FIntPoint given, EPixelFormat kind) : size(given), format(kind), pixels(size_t(size.X * size.Y))
    {
    }
    uint32 GetSizeX() const
    {
        return uint32(size.X);
    }
    uint32 GetSizeY() const
    {
        return uint32(size.Y);
    }
    FIntPoint GetSizeXY() const
    {
        return size;
    }
    EPixelFormat GetFormat() const
    {
        return format;
    }
    FIntPoint size;
    EPixelFormat format;
    std::vector<uint32> pixels;
};

using FTextureRHIRef = TRefCountPtr<FRHITexture>;

struct FRHITextureCreateDesc {
    static FRHITextureCreateDesc Create2D(const TCHAR *, FIntPoint size, EPixelFormat format)
    {
        return {size, format};
    }
    FRHITextureCreateDesc &SetFlags(ETextureCreateFlags)
    {
        return *this;
    }
    FRHITextureCreateDesc &SetInitialState(ERHIAccess)
    {
        return *this;
    }
    FIntPoint size;
    EPixelFormat format;
};

struct FRHITransitionInfo {
    FRHITransitionInfo(FRHITexture *, ERHIAccess, ERHIAccess)
    {
    }
};

class FRHICommandListBase
{
};

class FRHICommandListImmediate : public FRHICommandListBase
{
  public:
    static FRHICommandListImmediate &Get()
    {
        static FRHICommandListImmediate list;
        return list;
    }
    template <typename Work> void EnqueueLambda(Work &&work)
    {
        work(*this);
    }
    FTextureRHIRef CreateTexture(const FRHITextureCreateDesc &desc)
    {
        return new FRHITexture(desc.size, desc.format);
    }
    void Transition(const FRHITransitionInfo &)
    {
    }
    void ImmediateFlush(EImmediateFlushType)
    {
    }
};

#define ENQUEUE_RENDER_COMMAND(name) FRHICommandListImmediate::Get().EnqueueLambda
inline void FlushRenderingCommands()
{
}

/* Its rows are padded, as a driver's are. */
class FRHIGPUTextureReadback
{
  public:
    FRHIGPUTextureReadback(FName)
    {
    }
    void EnqueueCopy(FRHICommandListImmediate &, FRHITexture *source)
    {
        pitch = source->size.X + 16;
        copy.resize(size_t(pitch * source->size.Y));
        for (int32 y = 0; y < source->size.Y; y++) {
            std::copy_n(source->pixels.begin() + y * source->size.X, source->size.X, copy.begin() + y * pitch);
        }
    }
    bool IsReady()
    {
        return true;
    }
    void *Lock(int32 &pitch_in_pixels, int32 * = nullptr)
    {
        pitch_in_pixels = pitch;
        return copy.data();
    }
    void Unlock()
    {
    }

  private:
    std::vector<uint32> copy;
    int32 pitch = 0;
};

/* ---- The render graph ---- */

struct FRDGTexture {
    FRHITexture *texture;
};
using FRDGTextureRef = FRDGTexture *;

enum class FClearValueBinding { None };

struct FRDGTextureDesc {
    static FRDGTextureDesc Create2D(FIntPoint size, EPixelFormat format, FClearValueBinding, ETextureCreateFlags)
    {
        return {size, format};
    }
    FIntPoint size;
    EPixelFormat format;
};

class FRDGBuilder
{
  public:
    explicit FRDGBuilder(FRHICommandListImmediate &)
    {
    }
    ~FRDGBuilder()
    {
        check(executed);
    }
    template <typename T, typename... Arguments> T *own(Arguments... arguments)
    {
        return static_cast<T *>(owned.emplace_back(std::make_shared<T>(arguments...)).get());
    }
    template <typename T> T *AllocParameters()
    {
        return own<T>();
    }
    FRDGTextureRef CreateTexture(const FRDGTextureDesc &desc, const TCHAR *)
    {
        return own<FRDGTexture>(FRDGTexture{own<FRHITexture>(desc.size, desc.format)});
    }
    void SetTextureAccessFinal(FRDGTextureRef, ERHIAccess)
    {
    }
    void Execute()
    {
        executed = true;
    }

  private:
    std::vector<std::shared_ptr<void>> owned;
    bool executed = false;
};

inline FRDGTextureRef RegisterExternalTexture(FRDGBuilder &graph, FRHITexture *texture, const TCHAR *)
{
    return graph.own<FRDGTexture>(FRDGTexture{texture});
}

inline void AddCopyTexturePass(FRDGBuilder &, FRDGTextureRef from, FRDGTextureRef to)
{
    check(from->texture->size == to->texture->size && from->texture->format == to->texture->format);
    to->texture->pixels = from->texture->pixels;
}

struct FRenderTargetBinding {
    FRenderTargetBinding() = default;
    FRenderTargetBinding(FRDGTextureRef given, ERenderTargetLoadAction) : target(given)
    {
    }
    FRDGTextureRef target = nullptr;
};

class FRHISamplerState;
template <ESamplerFilter> struct TStaticSamplerState {
    static FRHISamplerState *GetRHI()
    {
        return nullptr;
    }
};

struct FScreenPassVS {
};
struct FCopyRectPS {
    struct FParameters {
        FRDGTextureRef InputTexture;
        FRHISamplerState *InputSampler;
        FRenderTargetBinding RenderTargets[8];
    };
};

class FGlobalShaderMap;
inline int GMaxRHIFeatureLevel;
inline FGlobalShaderMap *GetGlobalShaderMap(int)
{
    return nullptr;
}

template <typename Shader> struct TShaderMapRef {
    explicit TShaderMapRef(const FGlobalShaderMap *)
    {
    }
};

struct FScreenPassViewInfo {
};
struct FScreenPassTextureViewport {
    explicit FScreenPassTextureViewport(FRDGTextureRef of) : size(of->texture->size)
    {
    }
    FIntPoint size;
};

struct FRDGEventName {
};
#define RDG_EVENT_NAME(name) FRDGEventName()

inline void AddDrawScreenPass(FRDGBuilder &, FRDGEventName &&, FScreenPassViewInfo,
                              const FScreenPassTextureViewport &out, const FScreenPassTextureViewport &in,
                              const TShaderMapRef<FScreenPassVS> &, const TShaderMapRef<FCopyRectPS> &,
                              FCopyRectPS::FParameters *parameters)
{
    const std::vector<uint32> &from = parameters->InputTexture->texture->pixels;
    std::vector<uint32> &to = parameters->RenderTargets[0].target->texture->pixels;
    for (int32 i = 0; i < out.size.X * out.size.Y; i++) {
        const int32 x = i % out.size.X * in.size.X / out.size.X, y = i / out.size.X * in.size.Y / out.size.Y;
        to.at(size_t(i)) = from.at(size_t(y * in.size.X + x));
    }
}
