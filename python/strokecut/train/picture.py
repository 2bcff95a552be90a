UNMARKED=255
class Prompt: pass
