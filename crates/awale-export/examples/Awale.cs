// The exported C agent from C#, through P/Invoke. Copy this file into a Unity or Godot project.
//
//     awale export builtin --format c --out awale.h
//     cc -O2 -shared -fPIC -DAWALE_IMPLEMENTATION -x c awale.h -o libawale.so -lm
//     mcs Awale.cs SelfPlay.cs -out:self_play.exe && LD_LIBRARY_PATH=. mono self_play.exe

using System;
using System.Runtime.InteropServices;

namespace Awale
{
    public enum Player { South, North }

    public enum Winner { South, North, Draw, Undecided }

    public enum End { Playing, Majority, NoMoves, Cycle }

    [StructLayout(LayoutKind.Sequential)]
    public struct State
    {
        /// <summary>A to F, a to f, South's store and North's.</summary>
        [MarshalAs(UnmanagedType.ByValArray, SizeConst = 14)] public int[] Board;
        public Player Mover;
        /// <summary>Bit n is set if pit n may be played.</summary>
        public int Legal;
        public End End;
        public Winner Winner;
        public int Plies;
    }

    [StructLayout(LayoutKind.Sequential)]
    public struct Analysis
    {
        /// <summary>From -1 to 1, for the mover.</summary>
        public float Value;
        /// <summary>With best play, if that is proven.</summary>
        public Winner Winner;
        public int Simulations;
        [MarshalAs(UnmanagedType.ByValArray, SizeConst = 6)] public int[] Visits;
        [MarshalAs(UnmanagedType.ByValArray, SizeConst = 6)] public float[] Values;
        [MarshalAs(UnmanagedType.ByValArray, SizeConst = 6)] public float[] Priors;
    }

    [StructLayout(LayoutKind.Sequential)]
    public struct Outcome
    {
        /// <summary>The mover's chances of a win, a draw and a loss.</summary>
        [MarshalAs(UnmanagedType.ByValArray, SizeConst = 3)] public float[] Wdl;
        /// <summary>The mover's expected final lead, in seeds.</summary>
        public float Lead;
    }

    public sealed class AwaleException : Exception
    {
        public AwaleException(string message) : base(message) { }
    }

    /// <summary>One game and its agent. A move is a pit of the mover's row, from 0 to 5.</summary>
    public sealed class Agent : IDisposable
    {
        readonly Handle handle;

        public Agent(ulong seed, uint bytes = 4 << 20) => Check(awale_create(out handle, (UIntPtr)bytes, seed));

        public State State
        {
            get
            {
                Check(awale_get_state(handle, out State state));
                return state;
            }
        }

        public void Restart() => Check(awale_restart(handle));

        public void SetUp(int[] board, Player mover)
        {
            if (board.Length != 14) throw new ArgumentException("a board has 14 counts", nameof(board));
            Check(awale_set_up(handle, board, mover));
        }

        public void Play(int pit) => Check(awale_play(handle, pit));

        public void Undo() => Check(awale_undo(handle));

        /// <summary>A move at a level from 1 to 10, which is not yet played.</summary>
        public int Choose(int level) => Check(awale_choose(handle, level));

        /// <summary>Adds to earlier searches, so a few simulations in each frame make a long one.</summary>
        public int Search(int simulations, float temperature, out Analysis analysis) =>
            Check(awale_search(handle, simulations, temperature, out analysis));

        /// <summary>The best move, by a search that is stronger in the same time. It adds up too.</summary>
        public int Think(int simulations, out Analysis analysis) => Check(awale_think(handle, simulations, out analysis));

        /// <summary>As the searches so far have it, or else as the network does.</summary>
        public Outcome GetOutcome()
        {
            Check(awale_get_outcome(handle, out Outcome outcome));
            return outcome;
        }

        public void Dispose() => handle.Dispose();

        static int Check(int code) =>
            code >= 0 ? code : throw new AwaleException(Marshal.PtrToStringAnsi(awale_error_text(code)));

        sealed class Handle : SafeHandle
        {
            public Handle() : base(IntPtr.Zero, true) { }

            public override bool IsInvalid => handle == IntPtr.Zero;

            protected override bool ReleaseHandle()
            {
                awale_destroy(handle);
                return true;
            }
        }

        // libawale.so, libawale.dylib or awale.dll. On iOS and WebGL, Unity wants "__Internal".
        const string Library = "awale";
        const CallingConvention C = CallingConvention.Cdecl;

        [DllImport(Library, CallingConvention = C)] static extern int awale_create(out Handle agent, UIntPtr bytes, ulong seed);
        [DllImport(Library, CallingConvention = C)] static extern void awale_destroy(IntPtr agent);
        [DllImport(Library, CallingConvention = C)] static extern int awale_restart(Handle agent);
        [DllImport(Library, CallingConvention = C)] static extern int awale_set_up(Handle agent, int[] board, Player mover);
        [DllImport(Library, CallingConvention = C)] static extern int awale_get_state(Handle agent, out State state);
        [DllImport(Library, CallingConvention = C)] static extern int awale_play(Handle agent, int pit);
        [DllImport(Library, CallingConvention = C)] static extern int awale_undo(Handle agent);
        [DllImport(Library, CallingConvention = C)] static extern int awale_choose(Handle agent, int level);
        [DllImport(Library, CallingConvention = C)] static extern int awale_search(Handle agent, int simulations, float temperature, out Analysis analysis);
        [DllImport(Library, CallingConvention = C)] static extern int awale_think(Handle agent, int simulations, out Analysis analysis);
        [DllImport(Library, CallingConvention = C)] static extern int awale_get_outcome(Handle agent, out Outcome outcome);
        [DllImport(Library, CallingConvention = C)] static extern IntPtr awale_error_text(int code);
    }
}
