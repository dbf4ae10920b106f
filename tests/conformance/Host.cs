// The host of the conformance suite for C#; see README.md. Each agent has its own types, so the test
// makes a copy of Case.cs.in for each.
using System;
using System.Collections.Generic;
using System.Text;

abstract class Case {
    public static readonly StringBuilder Trace = new StringBuilder();
    protected readonly List<int[]> Rows = new List<int[]>();
    protected bool HearsHalts;
    protected int[] Answers;
    protected int Turn;

    // The memory as it passes from one agent to the next.
    public abstract int[] Words { get; set; }
    public abstract void Obey(string word, int[] numbers);

    protected static float AsFloat(int bits) {
        return BitConverter.ToSingle(BitConverter.GetBytes(bits), 0);
    }

    protected static void Put(params object[] items) {
        foreach (object item in items)
            Trace.Append(' ').Append(item is bool || item is Enum ? Convert.ToInt32(item) : item);
    }

    static void Main() {
        Case current = null;
        for (string line = Console.ReadLine(); line != null; line = Console.ReadLine()) {
            string[] words = line.Split(' ');
            int[] numbers = Array.ConvertAll(new List<string>(words).GetRange(1, words.Length - 1).ToArray(), int.Parse);
            if (words[0] == "agent") {
                Case next = (Case)Activator.CreateInstance(Type.GetType("Case" + numbers[0]));
                if (current != null)
                    next.Words = current.Words;
                current = next;
            }
            bool prints = Array.IndexOf(new[] { "clear", "seed", "inputs", "elapse" }, words[0]) < 0;
            Trace.Append(prints ? words[0] : "");
            current.Obey(words[0], numbers);
            Trace.Append(prints ? "\n" : "");
        }
        using (System.IO.Stream output = Console.OpenStandardOutput()) {
            byte[] bytes = Encoding.UTF8.GetBytes(Trace.ToString());
            output.Write(bytes, 0, bytes.Length);
        }
    }
}
