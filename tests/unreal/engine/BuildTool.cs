// A stand-in for UnrealBuildTool: runs the module's rules, and prints them as "name value" lines.
// Usage: BuildTool PLUGIN PLATFORM TARGET_TYPE [SETTING...], where each setting is one that is true.
using System;
using System.Collections.Generic;
using System.Linq;
using EpicGames.Core;

namespace EpicGames.Core
{
    public class FileReference { }

    public class DirectoryReference
    {
        public static DirectoryReference FromFile(FileReference file) => new DirectoryReference();
    }
}

namespace UnrealBuildTool
{
    public enum UnrealTargetPlatform { Win64, Linux, Mac, Android }
    public enum TargetType { Game, Editor, Server }
    public enum StagedFileType { NonUFS }
    public enum ConfigHierarchyType { Engine }

    public class BuildException : Exception
    {
        public BuildException(string format, params object[] values) : base(string.Format(format, values)) { }
    }

    public class ReadOnlyTargetRules
    {
        public UnrealTargetPlatform Platform => Program.Argument<UnrealTargetPlatform>(1);
        public TargetType Type => Program.Argument<TargetType>(2);
        public FileReference ProjectFile => null;
    }

    public class ConfigHierarchy
    {
        public bool GetBool(string section, string key, out bool value) =>
            value = section == $"/Script/{Program.Module.Name}.CrashcamSettings" && Program.Arguments.Contains(key);
    }

    public static class ConfigCache
    {
        public static ConfigHierarchy ReadHierarchy(
            ConfigHierarchyType type, DirectoryReference project, UnrealTargetPlatform platform) =>
            new ConfigHierarchy();
    }

    public class RuntimeDependencyList
    {
        public void Add(string path, StagedFileType type) => Console.WriteLine("ships " + path);
    }

    public class ModuleRules
    {
        public enum PCHUsageMode { UseExplicitOrSharedPCHs }

        public readonly ReadOnlyTargetRules Target;
        public PCHUsageMode PCHUsage;
        public readonly List<string> PublicDependencyModuleNames = new List<string>(),
            PrivateDependencyModuleNames = new List<string>(), PrivateIncludePaths = new List<string>(),
            PrivateDefinitions = new List<string>();
        public readonly RuntimeDependencyList RuntimeDependencies = new RuntimeDependencyList();

        public ModuleRules(ReadOnlyTargetRules target) { Target = target; }

        public string PluginDirectory => Program.Arguments[0];

        public void AddEngineThirdPartyPrivateStaticDependencies(ReadOnlyTargetRules target, params string[] names) { }
    }

    static class Program
    {
        public static readonly Type Module =
            typeof(Program).Assembly.GetTypes().Single(t => t.BaseType == typeof(ModuleRules));
        public static string[] Arguments;

        public static T Argument<T>(int index) => (T)Enum.Parse(typeof(T), Arguments[index]);

        static void Main(string[] arguments)
        {
            Arguments = arguments;
            var rules = (ModuleRules)Activator.CreateInstance(Module, new ReadOnlyTargetRules());
            rules.PrivateDefinitions.Add(Module.Name.ToUpperInvariant() + "_API=");
            rules.PrivateDefinitions.Add($"UE_MODULE_NAME=\"{Module.Name}\"");
            rules.PrivateDefinitions.ForEach(definition => Console.WriteLine("defines " + definition));
            rules.PrivateIncludePaths.ForEach(path => Console.WriteLine("includes " + path));
            rules.PublicDependencyModuleNames.Concat(rules.PrivateDependencyModuleNames).ToList()
                .ForEach(name => Console.WriteLine("needs " + name));
        }
    }
}
