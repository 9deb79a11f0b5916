# Public projects that commit their memory. `memoryAt` is an older commit to take the memory from.
acmp: { github: A-H-911/acmp, commit: 111a0a9c2a49, memory: .claude/memory }
ai-mms: { github: 5mehulhelp5/ai-mms, commit: 35b9c713287f, memory: .claude/memory }
application-pipeline: { github: 4444J99/application-pipeline, commit: c85fbc2eaf2e, memory: .claude/memory }
gsim-ops: { github: 0WAQ/gsim-ops, commit: 3f977ce75b87, memory: .claude/memory }
steel-sim: { github: BoykoNeov/steel-sim, commit: a4a39ee89aff, memory: docs/memory }
stock-analysis: { github: HLbang123/stock-analysis, commit: 237d7ff69c29, memory: docs/memory }
stockerly: { github: 0x0wRangler/stockerly, commit: 3a740a9e82b0, memory: .claude/memory, memoryAt: 06fc2e396dbd }
