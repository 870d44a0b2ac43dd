import torch

model = torch.nn.Linear(8, 1).cuda()
