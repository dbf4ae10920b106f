// The gate of ../guard.btq in C#: a hundred nights, played by a compiled tree. In Unity or Godot the
// class Gate would be a MonoBehaviour or a Node, and Turn would be called from its update.
//
//   btqc build examples/guard.btq -o out
//   btqc compile out/guard.bt -o out/GuardTree.cs --emit csharp --namespace Castle
//   mcs -out:game.exe examples/csharp/Game.cs out/GuardTree.cs && mono game.exe
using System;
using Castle;

class Gate : GuardTree.IHost {
    readonly Random dice;
    GuardTree.Memory memory;
    int hp = 100, arrows = 5, raider;

    public int RaidersBeaten { get; private set; }

    public Gate(int seed) {
        dice = new Random(seed);
    }

    // False once the guard has fallen.
    public bool Turn() {
        var inputs = new GuardTree.Inputs { Hp = hp, Armed = arrows > 0, Threat = raider };
        GuardTree.Tick(ref memory, inputs, this);
        if (raider > 0)
            hp -= dice.Next(5, 21);
        else if (dice.NextDouble() < 0.3)
            raider = dice.Next(20, 61);
        return hp > 0;
    }

    public GuardTree.Status Run(GuardTree.Action action) {
        switch (action) {
        case GuardTree.Action.Shoot:
            arrows--;
            raider = Math.Max(raider - dice.Next(10, 31), 0);
            RaidersBeaten += raider == 0 ? 1 : 0;
            break;
        case GuardTree.Action.Restock:
            arrows = 5;
            break;
        case GuardTree.Action.Rest:
            hp = Math.Min(hp + 20, 100);
            break;
        case GuardTree.Action.Flee:
            raider = 0;
            break;
        }
        return GuardTree.Status.Success;
    }

    // No action of this game takes more than a turn, so none is ever interrupted.
    public void Halt(GuardTree.Action action) {
    }
}

static class Game {
    const int Nights = 100, Turns = 200;

    static void Main() {
        int survived = 0, beaten = 0;
        long garbage = 0;
        for (int night = 0; night < Nights; night++) {
            var gate = new Gate(night);
            bool isAlive = gate.Turn();
            long before = GC.GetAllocatedBytesForCurrentThread();
            for (int turn = 1; isAlive && turn < Turns; turn++)
                isAlive = gate.Turn();
            garbage += GC.GetAllocatedBytesForCurrentThread() - before;
            survived += isAlive ? 1 : 0;
            beaten += gate.RaidersBeaten;
        }
        Console.WriteLine("The guard survived {0} of {1} nights and beat {2} raiders.", survived, Nights, beaten);
        Console.WriteLine("Its turns allocated {0} bytes.", garbage);
    }
}
