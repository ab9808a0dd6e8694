// Builds the module for every target, so that Blueprints load, and ships the library only where it is asked for.
// The engine defines NAME_API for a module, and CRASHCAM_API is the library's, so the module cannot be named Crashcam.

using System.IO;
using EpicGames.Core;
using UnrealBuildTool;

public class CrashcamRuntime : ModuleRules
{
	public CrashcamRuntime(ReadOnlyTargetRules Target) : base(Target)
	{
		PCHUsage = PCHUsageMode.UseExplicitOrSharedPCHs;
		PublicDependencyModuleNames.AddRange(new[] { "Core", "CoreUObject", "DeveloperSettings", "Engine" });
		PrivateDependencyModuleNames.AddRange(
			new[] { "InputCore", "Projects", "RenderCore", "Renderer", "RHI", "Slate", "SlateCore", "UMG" });
		PrivateIncludePaths.Add(Staged("include"));

		bool bWindows = Target.Platform == UnrealTargetPlatform.Win64;
		bool bDesktop = bWindows || Target.Platform == UnrealTargetPlatform.Linux
			|| Target.Platform == UnrealTargetPlatform.Mac;
		bool bIncluded = bDesktop && Target.Type != TargetType.Server && IsSet("bIncludeInBuild");
		bool bD3D11 = bIncluded && bWindows;
		bool bSentry = bIncluded && IsSet("bLinkToSentry");
		PrivateDefinitions.Add("WITH_CRASHCAM=" + (bIncluded ? 1 : 0));
		PrivateDefinitions.Add("WITH_CRASHCAM_D3D11=" + (bD3D11 ? 1 : 0));
		PrivateDefinitions.Add("WITH_CRASHCAM_SENTRY=" + (bSentry ? 1 : 0));

		if (bIncluded)
		{
			RuntimeDependencies.Add(Path.Combine(Staged(Target.Platform.ToString()), "..."), StagedFileType.NonUFS);
		}
		if (bD3D11)
		{
			PrivateDependencyModuleNames.Add("D3D11RHI");
			AddEngineThirdPartyPrivateStaticDependencies(Target, "DX11");
		}
		if (bSentry)
		{
			PrivateDependencyModuleNames.Add("Sentry");
		}
	}

	private bool IsSet(string Name)
	{
		ConfigHierarchy Config = ConfigCache.ReadHierarchy(
			ConfigHierarchyType.Engine, DirectoryReference.FromFile(Target.ProjectFile), Target.Platform);
		return Config.GetBool("/Script/CrashcamRuntime.CrashcamSettings", Name, out bool bValue) && bValue;
	}

	private string Staged(string Name)
	{
		string Folder = Path.Combine(PluginDirectory, "ThirdParty", Name);
		if (!Directory.Exists(Folder))
		{
			throw new BuildException("crashcam: {0} is missing: run scripts/stage-unreal", Folder);
		}
		return Folder;
	}
}
