// The reports that earlier runs left: crashcam_reports.h.

using System;
using System.Collections;
using System.Collections.Generic;
using System.Runtime.InteropServices;

namespace Crashcam
{
    /// <summary>Later versions add values.</summary>
    public enum ReportState
    {
        /// <summary>Not meant to be sent: made without a DSN, by a plain exit, or over the clip limit.</summary>
        Local = 0,
        /// <summary>Made while uploads were not allowed: ask the player.</summary>
        Held = 1,
        Queued = 2,
        Sent = 3,
        Refused = 4,
        /// <summary>Its state cannot be read, or it has been deleted.</summary>
        Unknown = 5,
    }

    /// <summary>A report, as it was when it was taken from its <see cref="Reports"/>.</summary>
    public sealed unsafe class Report
    {
        private readonly Handle list;
        private readonly UIntPtr index;

        internal Report(Handle list, int index)
        {
            this.list = list;
            this.index = (UIntPtr)index;
            var info = new NativeReportInfo { StructSize = sizeof(NativeReportInfo) };
            Result result;
            using (Loan reports = list.Borrow())
            {
                result = reports.IsOff ? Result.Off : Native.crashcam_reports_get(reports.Value, this.index, &info);
            }
            State = result == Result.Ok ? info.State : ReportState.Unknown;
            bool isDate = info.TimeMs > 0 && info.TimeMs <= DateTimeOffset.MaxValue.ToUnixTimeMilliseconds();
            Time = DateTimeOffset.FromUnixTimeMilliseconds(isDate ? info.TimeMs : 0);
            ClipBytes = info.ClipBytes;
            Id = Utf8.Read(info.Id);
            Reason = Utf8.Read(info.Reason);
            LastError = result == Result.Ok ? Utf8.Read(info.LastError) : result.Describe();
            Folder = Utf8.Read(info.Folder);
            ClipPath = Utf8.ReadOrNull(info.ClipPath);
        }

        public ReportState State { get; }
        /// <summary>The start of 1970 if the report is damaged.</summary>
        public DateTimeOffset Time { get; }
        public string Id { get; }
        /// <summary>"crash", "hang", ...; empty if the report is damaged.</summary>
        public string Reason { get; }
        /// <summary>Why it has not been sent, or what was left out; else empty.</summary>
        public string LastError { get; }
        public string Folder { get; }
        /// <summary>Null if it has no clip.</summary>
        public string ClipPath { get; }
        public long ClipBytes { get; }

        /// <summary>The player said yes: queues it, and starts a sender that outlives the game.</summary>
        public Result Send()
        {
            using (Loan reports = list.Borrow())
            {
                return reports.IsOff ? Result.Off : Native.crashcam_reports_send(reports.Value, index);
            }
        }

        /// <summary>The player said no: deletes its folder.</summary>
        public Result Delete()
        {
            using (Loan reports = list.Borrow())
            {
                return reports.IsOff ? Result.Off : Native.crashcam_reports_delete(reports.Value, index);
            }
        }
    }

    /// <summary>The reports that a directory held when it was opened, newest first. It needs no recording, and its
    /// calls wait for the disk.</summary>
    public sealed class Reports : IReadOnlyList<Report>, IDisposable
    {
        private readonly Handle handle = new Handle();

        private Reports()
        {
        }

        /// <summary>Unless it is <see cref="Result.Ok"/>, the list is empty.</summary>
        public Result OpenResult { get; private set; }

        public int Count { get; private set; }

        /// <summary>Reads the report as it is now, so asking again shows how an upload has gone.</summary>
        public Report this[int index] =>
            index >= 0 && index < Count
                ? new Report(handle, index)
                : throw new ArgumentOutOfRangeException(nameof(index));

        /// <summary><paramref name="sentryDsn"/> is for reports that were made without one.</summary>
        public static unsafe Reports Open(string directory, string sentryDsn = null, string recorderPath = null)
        {
            var reports = new Reports();
            using (var texts = new Utf8Pool())
            {
                var options = new NativeReportsOptions
                {
                    StructSize = sizeof(NativeReportsOptions),
                    Directory = texts.Add(directory),
                    SentryDsn = texts.Add(sentryDsn),
                    RecorderPath = texts.Add(recorderPath),
                };
                try
                {
                    IntPtr opened;
                    reports.OpenResult = Native.crashcam_reports_open(&options, &opened);
                    reports.Count = (int)Native.crashcam_reports_count(opened);
                    reports.handle.Open(opened);
                }
                catch (Exception e) when (Native.IsMissing(e))
                {
                    reports.OpenResult = Result.ErrorLibrary;
                }
            }
            return reports;
        }

        public IEnumerator<Report> GetEnumerator()
        {
            for (int i = 0; i < Count; i++)
            {
                yield return this[i];
            }
        }

        IEnumerator IEnumerable.GetEnumerator() => GetEnumerator();

        /// <summary>Uploads that have begun go on. Its reports can no longer be sent or deleted.</summary>
        public void Dispose() => handle.Close(Native.crashcam_reports_close);
    }

    [StructLayout(LayoutKind.Sequential)]
    internal unsafe struct NativeReportsOptions
    {
        public int StructSize, Reserved;
        public byte* Directory, SentryDsn, RecorderPath;
    }

    [StructLayout(LayoutKind.Sequential)]
    internal unsafe struct NativeReportInfo
    {
        public int StructSize;
        public ReportState State;
        public long TimeMs, ClipBytes;
        public fixed byte Id[40];
        public fixed byte Reason[32];
        public fixed byte LastError[512];
        public fixed byte Folder[Limits.PathSize];
        public fixed byte ClipPath[Limits.PathSize];
    }

    internal static unsafe partial class Native
    {
        [DllImport(Library, CallingConvention = C)]
        internal static extern Result crashcam_reports_open(NativeReportsOptions* options, IntPtr* reports);
        [DllImport(Library, CallingConvention = C)]
        internal static extern void crashcam_reports_close(IntPtr reports);
        [DllImport(Library, CallingConvention = C)]
        internal static extern UIntPtr crashcam_reports_count(IntPtr reports);
        [DllImport(Library, CallingConvention = C)]
        internal static extern Result crashcam_reports_get(IntPtr reports, UIntPtr index, NativeReportInfo* info);
        [DllImport(Library, CallingConvention = C)]
        internal static extern Result crashcam_reports_send(IntPtr reports, UIntPtr index);
        [DllImport(Library, CallingConvention = C)]
        internal static extern Result crashcam_reports_delete(IntPtr reports, UIntPtr index);
    }
}
