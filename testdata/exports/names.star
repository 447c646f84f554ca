# LMS with a hum, whose names could break an export, or run in it: 50% "é" 😀 \end{document}
names = ["lambda", "gamma", "E", "I", "pi", "N", "end", "A", "mse", "μ", "mu", "s.1", "s_1", "b0", "1st", "größe",
         "');exit(3);%", '");__import__("os")._exit(3)#', "\\input{x}$", "`Beta`", "😀"]
gain = sum([param(name, (i + 1) / 1000) * (i + 1) for i, name in enumerate(names)])
w = state("it's \"w\"\n%\\ ^2 (k) ]\r😀é", zeros(N))
smooth = state("lambda", 0)
hum = source("end\n');exit(3);% {$&#~\x00", var=0.01) + source("η", var=0.02)
X = taps(x, N)
e = d - dot(X, w) + gain * delay(hum)
update(smooth, 0.5 * smooth + 0.5 * hum)
update(w, w + beta * (X * e + smooth))
measure(e, plant - w)
