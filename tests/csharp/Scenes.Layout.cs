// Prints what the binding takes the C API to be, as this runtime lays it out.
using System;
using System.Linq;
using System.Reflection;
using System.Runtime.InteropServices;
using Crashcam;
using static Game;

static partial class Scenes
{
    const BindingFlags Any = BindingFlags.Public | BindingFlags.NonPublic;

    static string KindOf(Type type) =>
        type.IsPointer ? "pointer:" + type.GetElementType().Name
        : type == typeof(IntPtr) ? "pointer" : type == typeof(UIntPtr) ? "size" : type == typeof(void) ? "void"
        : type == typeof(float) ? "float" : type.IsEnum ? KindOf(Enum.GetUnderlyingType(type))
        : type.IsPrimitive && type != typeof(bool) ? "int" + 8 * Marshal.SizeOf(type) : "unfit";

    static void Layout()
    {
        Type[] types = typeof(Recording).Assembly.GetTypes();
        foreach (Type type in types.Where(t => t.Namespace == "Crashcam" && !t.IsNested))
        {
            foreach (FieldInfo constant in type.GetFields(Any | BindingFlags.Static).Where(f => f.IsLiteral))
            {
                Say("constant", type.Name, constant.Name, constant.GetRawConstantValue());
            }
            FieldInfo[] fields = type.GetFields(Any | BindingFlags.Instance);
            if (type == typeof(MaskRect) || type == typeof(NativeFrame) || fields.Any(f => f.Name == "StructSize"))
            {
                Say("struct", type.Name, Marshal.SizeOf(type));
                foreach (FieldInfo field in fields)
                {
                    bool isBuffer = field.FieldType.IsNested;
                    Say("field", type.Name, field.Name, Marshal.OffsetOf(type, field.Name),
                        isBuffer ? "char" + Marshal.SizeOf(field.FieldType) : KindOf(field.FieldType));
                }
            }
        }
        foreach (MethodInfo call in typeof(Native).GetMethods(Any | BindingFlags.Static))
        {
            if ((call.Attributes & MethodAttributes.PinvokeImpl) != 0)
            {
                Say("function", call.Name, KindOf(call.ReturnType),
                    string.Join(" ", call.GetParameters().Select(parameter => KindOf(parameter.ParameterType))));
            }
        }
    }
}
