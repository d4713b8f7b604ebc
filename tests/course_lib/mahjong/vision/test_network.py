import numpy as np
import torch

from course_lib.mahjong.vision.crops import even_scene, labelled_crops, name_by_templates
from course_lib.mahjong.vision.network import name_tiles, train_network


def test_a_short_training_beats_chance_by_far_and_the_templates_know_their_own_art():
    torch.set_num_threads(1)
    scenes = [even_scene(seed, "bold") for seed in range(14)]
    network = train_network(*labelled_crops(scenes[:11]), steps=120)
    truth = np.array([scene.tiles for scene in scenes[11:]])
    assert ([name_tiles(network, scene.image, scene.boxes) for scene in scenes[11:]] == truth).mean() > 0.5
    assert ([name_by_templates(s.image, s.boxes, ["bold"]) for s in scenes[11:]] == truth).mean() > 0.9
