/* A stand-in for Unreal's way to Direct3D 11. It is only compiled.
 * D3D11RHI: ID3D11DynamicRHI.h */
#pragma once

#include "rendering.h"

enum { D3D11_BIND_SHADER_RESOURCE = 8 };

struct D3D11_TEXTURE2D_DESC {
    unsigned Width, Height, Format, BindFlags, MiscFlags;
};

struct ID3D11Resource {
};
struct ID3D11Texture2D : ID3D11Resource {
    void GetDesc(D3D11_TEXTURE2D_DESC *);
};
struct ID3D11Device {
    long CreateTexture2D(const D3D11_TEXTURE2D_DESC *, const void *, ID3D11Texture2D **);
};
struct ID3D11DeviceContext {
    void CopyResource(ID3D11Resource *, ID3D11Resource *);
};

struct ID3D11DynamicRHI {
    ID3D11Device *RHIGetDevice() const;
    ID3D11DeviceContext *RHIGetDeviceContext() const;
    ID3D11Resource *RHIGetResource(FRHITexture *) const;
};

ID3D11DynamicRHI *GetID3D11DynamicRHI();
