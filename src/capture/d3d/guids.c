/* Defines the interface ids, so that neither we nor a game that links us statically needs dxguid.lib. */
#include "capture/d3d/com.h"

#include <initguid.h>

#include <d3d11_4.h>
#include <d3d12.h>
#include <dxgi1_4.h>
