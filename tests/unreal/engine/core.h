/* A stand-in for Unreal's basic types, written for these tests: only what the plugin uses, with the engine's names
 * and signatures. Each line such as the next names an engine module, and the headers that a file stands for.
 * Core: CoreMinimal.h HAL/PlatformProcess.h Misc/App.h Misc/CoreDelegates.h Misc/EngineVersionComparison.h
 * Core: Misc/Paths.h Misc/ScopeLock.h Modules/ModuleManager.h
 * Projects: Interfaces/IPluginManager.h */
#pragma once

#include <cassert>
#include <cstdint>
#include <cstdio>
#include <dlfcn.h>
#include <functional>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

using uint8 = uint8_t;
using int32 = int32_t;
using uint32 = uint32_t;
using int64 = long long;
using TCHAR = char16_t;

/* The engine's macros with short names, which nothing in the plugin may collide with. */
#define TEXT(text) u##text
#define check(condition) assert(condition)
#define verify(condition) assert(condition)
#define ensure(condition) (condition)
#define PI 3.14159265f
#define IN
#define OUT

#define UE_VERSION_OLDER_THAN(major, minor, patch) (ENGINE_MINOR_VERSION < (minor))
#define IMPLEMENT_MODULE(type, name) static_assert(std::string_view(#name) == UE_MODULE_NAME);

/* ---- Text, in ASCII alone ---- */

class FString
{
  public:
    FString() = default;
    FString(const TCHAR *given) : text(given)
    {
    }
    const TCHAR *operator*() const
    {
        return text.c_str();
    }
    bool IsEmpty() const
    {
        return text.empty();
    }
    bool operator==(const FString &) const = default;
    friend FString operator/(const FString &left, const TCHAR *right)
    {
        return (left.text + u"/" + right).c_str();
    }

  private:
    std::u16string text;
};

class FTCHARToUTF8
{
  public:
    explicit FTCHARToUTF8(const TCHAR *given) : text(given, given + std::u16string_view(given).size())
    {
    }
    const char *Get() const
    {
        return text.c_str();
    }

  private:
    std::string text;
};

#define TCHAR_TO_UTF8(text) FTCHARToUTF8(text).Get()
#define UTF8_TO_TCHAR(text) widened(text).c_str()

inline std::u16string widened(std::string_view text)
{
    return {text.begin(), text.end()};
}

class FName
{
  public:
    FName(const TCHAR *given = u"") : text(given)
    {
    }
    FName(const char *given) : text(widened(given))
    {
    }
    bool operator==(const FName &) const = default;
    std::u16string text;
};

#define DECLARE_LOG_CATEGORY_EXTERN(name, ...) extern int name
#define DEFINE_LOG_CATEGORY(name) int name
#define UE_LOG(category, level, ...) write_log(category, #level, __VA_ARGS__)
#define UE_CLOG(condition, ...) ((condition) ? UE_LOG(__VA_ARGS__) : void())

/* The plugin's formats have only %s. */
template <typename... Texts> void write_log(int, const char *level, const TCHAR *format, const Texts *...texts)
{
    const std::string narrow = std::string("log ") + level + ": " + TCHAR_TO_UTF8(format) + "\n";
    printf(narrow.c_str(), TCHAR_TO_UTF8(texts)..., "");
}

/* ---- Containers and pointers ---- */

template <typename T> class TArray
{
  public:
    void Add(const T &item)
    {
        items.push_back(item);
    }
    template <typename Test> int32 RemoveAll(Test test)
    {
        return int32(std::erase_if(items, test));
    }
    auto begin()
    {
        return items.begin();
    }
    auto end()
    {
        return items.end();
    }

  private:
    std::vector<T> items;
};

template <typename Key, typename Value> class TMap
{
  public:
    void Add(const Key &key, const Value &value)
    {
        pairs.emplace_back(key, value);
    }
    const Value *Find(const Key &key) const
    {
        for (const auto &pair : pairs) {
            if (pair.first == key) {
                return &pair.second;
            }
        }
        return nullptr;
    }

  private:
    std::vector<std::pair<Key, Value>> pairs;
};

template <typename From, typename To>
concept points_to_a = std::is_same_v<From, To> || std::is_convertible_v<From *, To *>;

template <typename T> struct TSharedRef {
    explicit TSharedRef(std::shared_ptr<T> given) : held(given)
    {
        check(held);
    }
    template <points_to_a<T> U> TSharedRef(const TSharedRef<U> &other) : held(other.held)
    {
    }
    T *operator->() const
    {
        return held.get();
    }
    std::shared_ptr<T> held;
};

template <typename T> struct TSharedPtr {
    TSharedPtr() = default;
    explicit TSharedPtr(std::shared_ptr<T> given) : held(given)
    {
    }
    template <points_to_a<T> U> TSharedPtr(const TSharedRef<U> &other) : held(other.held)
    {
    }
    T *Get() const
    {
        return held.get();
    }
    T *operator->() const
    {
        return held.get();
    }
    bool IsValid() const
    {
        return held != nullptr;
    }
    explicit operator bool() const
    {
        return IsValid();
    }
    void Reset()
    {
        held.reset();
    }
    TSharedRef<T> ToSharedRef() const
    {
        return TSharedRef<T>(held);
    }
    std::shared_ptr<T> held;
};

template <typename T> struct TWeakPtr {
    TWeakPtr() = default;
    TWeakPtr(const TSharedPtr<T> &other) : held(other.held)
    {
    }
    TSharedPtr<T> Pin() const
    {
        return TSharedPtr<T>(held.lock());
    }
    bool IsValid() const
    {
        return !held.expired();
    }
    void Reset()
    {
        held.reset();
    }
    std::weak_ptr<T> held;
};

template <typename T> struct TSharedFromThis : std::enable_shared_from_this<T> {
    TSharedRef<T> AsShared()
    {
        return TSharedRef<T>(this->shared_from_this());
    }
};

template <typename T, typename... Arguments> TSharedRef<T> MakeShared(Arguments &&...arguments)
{
    return TSharedRef<T>(std::make_shared<T>(std::forward<Arguments>(arguments)...));
}

template <typename T> struct TUniquePtr {
    TUniquePtr() = default;
    explicit TUniquePtr(T *given) : held(given)
    {
    }
    template <points_to_a<T> U> TUniquePtr(TUniquePtr<U> &&other) : held(std::move(other.held))
    {
    }
    T *operator->() const
    {
        return held.get();
    }
    bool IsValid() const
    {
        return held != nullptr;
    }
    void Reset()
    {
        held.reset();
    }
    std::unique_ptr<T> held;
};

template <typename T, typename... Arguments> TUniquePtr<T> MakeUnique(Arguments &&...arguments)
{
    return TUniquePtr<T>(new T(std::forward<Arguments>(arguments)...));
}

template <typename... Arguments> class TMulticastDelegate
{
  public:
    template <typename T> using Method = void (T::*)(Arguments...);

    template <typename T> void AddUObject(T *object, Method<T> method)
    {
        calls.emplace_back(object, [=](Arguments... arguments) { (object->*method)(arguments...); });
    }
    template <typename T> void AddSP(T *object, Method<T> method)
    {
        AddSP(object->AsShared(), method);
    }
    template <typename T> void AddSP(const TSharedRef<T> &object, Method<T> method)
    {
        calls.emplace_back(object.held.get(), [weak = std::weak_ptr(object.held), method](Arguments... arguments) {
            if (const auto alive = weak.lock()) {
                (*alive.*method)(arguments...);
            }
        });
    }
    void RemoveAll(const void *object)
    {
        std::erase_if(calls, [object](const auto &call) { return call.first == object; });
    }
    void Broadcast(Arguments... arguments) const
    {
        for (const auto &call : calls) {
            call.second(arguments...);
        }
    }

  private:
    std::vector<std::pair<const void *, std::function<void(Arguments...)>>> calls;
};

using FCriticalSection = std::recursive_mutex;
struct FScopeLock : std::lock_guard<FCriticalSection> {
    explicit FScopeLock(FCriticalSection *section) : lock_guard(*section)
    {
    }
};

struct FMath {
    template <typename T> static T Max(T a, T b)
    {
        return a > b ? a : b;
    }
};

struct FIntPoint {
    FIntPoint(int32 x, int32 y) : X(x), Y(y)
    {
    }
    bool operator==(const FIntPoint &) const = default;
    int32 X, Y;
};

/* ---- The process ---- */

inline bool GIsEditor, GIsRunning;
inline FString plugin_folder, saved_folder;

struct FApp {
    static bool CanEverRender()
    {
        return true;
    }
    static const TCHAR *GetProjectName()
    {
        return u"Caves";
    }
};

struct FCoreDelegates {
    static inline TMulticastDelegate<> OnFEngineLoopInitComplete, OnHandleSystemError;
};

struct FPaths {
    static FString ConvertRelativePathToFull(const FString &path)
    {
        return path;
    }
    static FString ProjectSavedDir()
    {
        return saved_folder;
    }
    static FString ProjectLogDir()
    {
        return saved_folder / u"Logs";
    }
};

struct FPlatformProcess {
    static void *GetDllHandle(const TCHAR *path)
    {
        return dlopen(TCHAR_TO_UTF8(path), RTLD_LAZY);
    }
    static void *GetDllExport(void *handle, const TCHAR *name)
    {
        return dlsym(handle, TCHAR_TO_UTF8(name));
    }
};

struct IPlugin {
    FString GetBaseDir() const
    {
        return plugin_folder;
    }
};

struct IPluginManager {
    static IPluginManager Get()
    {
        return {};
    }
    TSharedPtr<IPlugin> FindPlugin(const TCHAR *)
    {
        return MakeShared<IPlugin>();
    }
};
